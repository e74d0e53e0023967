"""An estimator: something that gives the odds of a position."""

from collections.abc import Callable, Iterable
from typing import ClassVar, final

from tttcore._base.errors import brief
from tttcore._model.board import Board, check_board
from tttcore._model.odds import Odds, certain
from tttcore._players.context import Context, for_decision
from tttcore._players.faults import Fault
from tttcore._players.plugin_function import USUAL_RULES, PluginFunction, Supports, check_support
from tttcore.rules import Rule


@final
class Estimator(PluginFunction):
    """A source of odds. Make one with `Estimator.exact` or `Estimator.sampled`.

    `is_exact` says which of the two made it. It has a `name`, and a one-line `summary`.
    """

    __slots__ = ()
    _kind: ClassVar[str] = "estimator"

    @classmethod
    def exact(
        cls,
        fn: Callable[[Board], Odds],
        *,
        name: str,
        summary: str = "",
        supports: Supports | None = None,
        rules: Iterable[Rule] = USUAL_RULES,
    ) -> "Estimator":
        """An estimator whose `fn(board)` depends on the board alone.

        `name` is in lower case, `summary` is a line for lists, and `supports(shape)` says which
        boards it takes: all by default.
        `rules` lists the rules that it was written for; `rules=Rule` claims them all.

        >>> even = Estimator.exact(lambda board: Odds(x=0.4, o=0.4, draw=0.2), name="even")
        >>> even.estimate(Board()).draw
        Fraction(1, 5)
        """
        return cls(name=name, summary=summary, is_exact=True, fn=fn, supports=supports, rules=rules)

    @classmethod
    def sampled(
        cls,
        fn: Callable[[Board, Context], Odds],
        *,
        name: str,
        summary: str = "",
        supports: Supports | None = None,
        rules: Iterable[Rule] = USUAL_RULES,
    ) -> "Estimator":
        """An estimator whose `fn(board, context)` may use `context.rng`.

        `name`, `summary`, `supports` and `rules` are as for `exact`.
        """
        return cls(
            name=name, summary=summary, is_exact=False, fn=fn, supports=supports, rules=rules
        )

    def estimate(self, board: Board, context: Context | None = None) -> Odds:
        """The odds of `board`, with the randomness and time budget of `context`.

        A finished board is answered without calling `fn`.
        """
        check_board(board)
        if board.outcome is not None:
            return certain(board.outcome)
        check_support(self, board.shape)
        arguments = (board,) if self.is_exact else (board, for_decision(context))
        try:
            return self._guarded(board, lambda: _as_odds(self._fn(*arguments)))
        except Fault as fault:
            raise fault.as_error() from fault.__cause__


def _as_odds(answer: object) -> Odds:
    if not isinstance(answer, Odds):
        raise Fault(f"it returned {brief(answer)}, not an Odds")
    return answer
