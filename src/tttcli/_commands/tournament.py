"""`tttcli tournament`."""

import contextlib
from fractions import Fraction

import click

import tttcore
from tttcli import _json
from tttcli._app import App, json_option, seed_option, shape_option, with_app
from tttcli._catalog import usable
from tttcli._text import exact, margin, percent, shape_name, table
from tttcore import Board, Mark, Odds, Shape, Strategy, Tournament

_MOST_IN_DETAIL = 3
_LONGEST_FRACTION = 9  # three of these fit in 80 columns


@click.command()
@click.argument("specs", metavar="[STRATEGY]...", nargs=-1)
@click.option(
    "--games",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Sample N games of every pair. Without it, exact pairs are computed and others play 100.",
)
@seed_option
@click.option("--jobs", type=click.IntRange(1, 61), default=1, metavar="N", help="Use N processes.")
@shape_option
@json_option
@with_app
def tournament(
    app: App,
    specs: tuple[str, ...],
    games: int | None,
    seed: int | None,
    jobs: int,
    shape: Shape | None,
    as_json: bool,
) -> int:
    """Play strategies against each other, and rank them.

    With no STRATEGY, all that support the shape take part.
    """
    app.warn_of_problems()
    catalog = app.catalog
    shape = catalog.shape(shape, specs)
    players: dict[str, Strategy] = {}
    typed: dict[str, str] = {}
    if not specs:
        everyone = usable(catalog.registry.strategies, shape, app.console.warn)
        specs = tuple(one.name for one in everyone)
    for spec in specs:
        strategy = catalog.strategy(spec, shape, Mark)
        if strategy.name in players:
            raise click.UsageError(f"two of the strategies are named {strategy.name}")
        players[strategy.name], typed[strategy.name] = strategy, spec

    with contextlib.ExitStack() as stack:
        pool = None
        if jobs > 1:
            from tttcli._workers import worker_pool

            pool = stack.enter_context(worker_pool(jobs, catalog.plugins, shape, typed))
        result = tttcore.tournament(
            players.values(),
            start=Board(shape),
            games=games,
            seed=seed,
            executor=pool,
            progress=stack.enter_context(app.console.progress("Playing")),
        )

    if as_json:
        app.console.json(_document(result, shape))
    elif result.ranking:
        app.console.say(_report(result, shape))
    for name, reason in result.failures.items():
        app.console.error(f"{name} dropped out: {reason}")
    return 1 if result.failures else 0


def _document(result: Tournament, shape: Shape) -> dict[str, object]:
    return {
        "shape": str(shape),
        "seed": result.seed,
        "results": [
            {"x": x, "o": o, "odds": _json.odds(odds)} for (x, o), odds in result.results.items()
        ],
        "ranking": [
            {"name": one.name, "score": exact(one.score), "margin": one.margin}
            for one in result.ranking
        ],
        "failures": [{"name": name, "reason": why} for name, why in result.failures.items()],
    }


def _report(result: Tournament, shape: Shape) -> str:
    sections = [
        f"Tournament on {shape_name(shape)}. A win scores 100%, a draw 50%.",
        f"Score of each row as X, against each column as O\n{_cross_table(result)}",
    ]
    if sampled := next((odds for odds in result.results.values() if odds.samples), None):
        sections[-1] += f"\n  ~ sampled: {margin(sampled)} at 95% confidence, seed {result.seed}"
    if len(result.ranking) <= _MOST_IN_DETAIL:
        sections.append(f"Pair by pair\n{_details(result)}")
    if len(result.ranking) > 1:
        sections.append(f"Ranking, by mean score against the others\n{_ranking(result)}")
    return "\n\n".join(sections)


def _cross_table(result: Tournament) -> str:
    names = [standing.name for standing in result.ranking]

    def score(odds: Odds) -> str:
        return ("~" if odds.samples else "") + percent(odds.x + odds.draw / 2)

    rows = [["", "", *(str(number) for number in range(1, len(names) + 1))]]
    rows += [
        [str(number), x, *(score(result.results[x, o]) for o in names)]
        for number, x in enumerate(names, start=1)
    ]
    return table(rows, "rl" + "r" * len(names))


def _details(result: Tournament) -> str:
    def chance(share: Fraction, odds: Odds) -> str:
        if odds.samples:
            return f"~{percent(share)}"
        is_telling = 0 < share < 1 and len(exact(share)) <= _LONGEST_FRACTION
        return percent(share) + (f" ({exact(share)})" if is_telling else "")

    rows = [["X", "O", "X wins", "Draw", "O wins"]]
    rows += [
        [x, o, *(chance(share, odds) for share in (odds.x, odds.draw, odds.o))]
        for (x, o), odds in result.results.items()
        if x != o or len(result.ranking) == 1
    ]
    return table(rows, "lllll")


def _ranking(result: Tournament) -> str:
    scores = [standing.score for standing in result.ranking]
    rows = [
        [
            f"{scores.index(one.score) + 1}.",
            one.name,
            percent(one.score),
            f"+/-{one.margin * 100:.1f}" if one.margin else "exact",
        ]
        for one in result.ranking
    ]
    return table(rows, "rlrl")
