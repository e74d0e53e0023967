"""The odds for display, from the chosen estimator or from a stand-in where it cannot serve."""

from tttcore import Board, Context, Estimator, Odds, Registry, SearchLimitError


def estimate(
    estimator: Estimator, registry: Registry, board: Board, context: Context
) -> tuple[Estimator, Odds]:
    """The odds, and who gave them: `monte-carlo`, if `estimator` would take too long."""
    try:
        return estimator, estimator.estimate(board, context)
    except SearchLimitError:
        sampler = registry.estimators["monte-carlo"]
        return sampler, sampler.estimate(board, context)


def fallback_notice(wanted: Estimator, used: Estimator) -> str:
    return f"{wanted.name} would take too long here, so {used.name} samples the odds."
