"""The result of a tournament, or of a comparison of two players, as text within 80 columns."""

import textwrap
from fractions import Fraction

from tttcli._render.text import shape_name, table
from tttcore import Comparison, Odds, Shape, Standing, Tournament, as_json
from tttcore._base.numbers import score
from tttcore._base.text import counted, percent, plain
from tttcore._tournament.pentanomial import LLR_BOUND, elo_of
from tttcore._tournament.result import with_ranks

Bounds = tuple[float, float]
_WIDTH = 80
_MOST_IN_DETAIL = 3
_LONGEST_FRACTION = 9  # three of these fit in 80 columns
_NARROW_NAME, _NARROW_COLUMNS = 12, 15
_LINES_OF_OUTPUT = 3
_MOST_ELO = elo_of(1)  # the rating that a clean sweep is given


def tournament_report(result: Tournament) -> str:
    assert result.shape is not None
    heading = f"Tournament on {shape_name(result.shape)}. A win scores 100%, a draw 50%."
    limits = [] if result.seconds is None else [f"at {result.seconds:g} s a move"]
    limits += ["with a clock of {:g}+{:g} s".format(*result.clock)] if result.clock else []
    limits += [f"times {factor:g} for {name}" for name, factor in result.time_factors.items()]
    if limits:
        heading += f"\nRefereed, {', '.join(limits)}."
    if result.distinct_games:
        heading += f"\nDistinct games: {result.distinct_games:,} of {len(result.records):,}."
    if not result.is_complete:
        heading += f"\nStopped early: the standings after {counted(len(result.records), 'game')}."
    sections = [heading]
    if result.results:
        sections.append(f"Score of each row as X, against each column as O\n{_cross_table(result)}")
        if len(result.ranking) <= _MOST_IN_DETAIL:
            sections.append(f"Pair by pair\n{_pair_by_pair(result)}")
    if len(result.ranking) > 1:
        sections.append(f"Ranking, by mean score against the others\n{_ranking(result)}")
    if result.forfeits:
        sections.append(f"Forfeits, each with the first reason\n{_forfeits(result)}")
    return "\n\n".join(sections)


def player_output(result: Tournament) -> str:
    """The last lines of what each player printed."""
    lines = []
    for name, text in result.output.items():
        last = [line for line in text.splitlines() if line.strip()][-_LINES_OF_OUTPUT:]
        lines += [f"{name} printed, at the last:"]
        lines += [f"  {_cut(plain(line), _WIDTH - 2)}" for line in last]
    return "\n".join(lines) + "\n"


def _cross_table(result: Tournament) -> str:
    names = [standing.name for standing in result.ranking]
    numbers = [str(number) for number in range(1, len(names) + 1)]
    grid = [[result.results.get((x, o)) for o in names] for x in names]
    cells = [
        [_chance(score(odds.x, odds.draw), odds) if odds else "-" for odds in row] for row in grid
    ]
    rows = [[number, x, *row] for number, x, row in zip(numbers, names, cells, strict=True)]
    text, legend = table([["", "", *numbers], *rows], "rl" + "r" * len(names)), "~ sampled"
    if not _fits(text):
        text, legend = _narrow_cross_table(names, grid), "In percent. Sampled"
    if counts := {odds.samples for odds in result.results.values() if odds.samples}:
        games = ("up to " if len(counts) > 1 else "") + counted(max(counts), "game")
        text += f"\n  {legend}: {games} a pair, seed {result.seed}"
    return text


def _narrow_cross_table(names: list[str], grid: list[list[Odds | None]]) -> str:
    """The cross table in whole percent, split into blocks of columns that fit."""
    blocks = []
    for first in range(0, len(names), _NARROW_COLUMNS):
        columns = range(len(names))[first : first + _NARROW_COLUMNS]
        rows = [["", "", "".join(f"{column + 1:4}" for column in columns)[1:]]]
        for number, (x, row) in enumerate(zip(names, grid, strict=True), start=1):
            scores = " ".join(f"{_whole_percent(row[column]):>3}" for column in columns)
            rows.append([str(number), _cut(x, _NARROW_NAME), scores])
        blocks.append(table(rows, "rll"))
    return "\n\n".join(blocks)


def _pair_by_pair(result: Tournament) -> str:
    def chance(share: Fraction, odds: Odds) -> str:
        shows_fraction = (
            not odds.margin and 0 < share < 1 and len(as_json(share)) <= _LONGEST_FRACTION
        )
        return _chance(share, odds) + (f" ({as_json(share)})" if shows_fraction else "")

    rows = [["X", "O", "X wins", "Draw", "O wins"]]
    rows += [
        [x, o, *(chance(share, odds) for share in (odds.x, odds.draw, odds.o))]
        for (x, o), odds in result.results.items()
        if x != o or len(result.ranking) == 1
    ]
    return table(rows, "lllll")


def _ranking(result: Tournament) -> str:
    rows = [
        [f"{rank}.", one.name, percent(one.score), *_statistics(one)]
        for rank, one in with_ranks(result.ranking)
    ]
    if not result.records:
        return table([row[:4] for row in rows], "rlrl")
    rows.insert(0, ["", "", "Score", "95% interval", "Elo", "", "Won", "Drawn", "Lost"])
    text = table(rows, "rlrrrlrrr")
    return text if _fits(text) else table([row[:6] for row in rows], "rlrrrl")


def _statistics(one: Standing) -> list[str]:
    games = [f"{count:,}" for count in (one.wins, one.draws, one.losses)]
    low, high = one.interval
    interval = "exact" if low == high else f"{low * 100:.1f}-{high:.1%}"
    return [interval, f"{round(one.elo):+}", f"+/-{one.elo_margin:.0f}", *games]


def _forfeits(result: Tournament) -> str:
    causes = {"time": "on time", "error": "by an error"}
    lines = []
    for one in result.forfeits:
        lines.append(f"  {one.name} lost {counted(one.games, 'game')} {causes.get(one.ending, '')}")
        lines += [f"    {line}" for line in _wrapped(plain(one.reason), _WIDTH - 4)]
        if one.board is not None:
            lines += [f"    {line}" for line in textwrap.wrap(f"on {one.board}", _WIDTH - 4)]
    return "\n".join(lines)


def _wrapped(text: str, width: int) -> list[str]:
    """Wrap between words, but never inside `bot.py, line 3`, which people search for or click."""
    joined = text.replace(", line ", ",\0line\0")
    lines = textwrap.wrap(joined, width, break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]


def _chance(share: Fraction, odds: Odds) -> str:
    return ("~" if odds.samples else "") + percent(share)


def _whole_percent(odds: Odds | None) -> str:
    """X's score in whole percent. It is 0 or 100 only if that is exact."""
    if odds is None:
        return "-"
    share = 100 * score(odds.x, odds.draw)
    return str(share if share in (0, 100) else min(max(round(share), 1), 99))


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def _fits(text: str) -> bool:
    return max(map(len, text.splitlines())) <= _WIDTH


def progress_line(result: Comparison) -> str:
    low, high = result.interval
    games = counted(len(result.records), "game")
    line = f"{games}: {result.elo:+.0f} Elo ({low:+.0f} to {high:+.0f})"
    return line if result.llr is None else f"{line}, {_llr_text(result.llr)}"


def comparison_report(result: Comparison, shape: Shape, sprt: Bounds | None) -> str:
    parts = [f"{result.new} against {result.old} on {shape_name(shape)}"]
    if result.seed is None:
        more = " or beyond" if abs(result.elo) == _MOST_ELO else ""
        parts.append(
            f"Elo difference: {result.elo:+.0f}{more}, computed exactly from the empty board"
        )
    else:
        low, high = result.interval
        pairs = [
            ["Points in a pair", "0", "0.5", "1", "1.5", "2"],
            ["Pairs", *map(str, result.pairs)],
        ]
        figures = [
            f"{counted(len(result.records), 'game')}, seed {result.seed}",
            table(pairs, "lrrrrr"),
            f"Elo difference: {result.elo:+.0f}, 95% interval {low:+.0f} to {high:+.0f}",
        ]
        if sprt and result.llr is not None:
            figures.append(f"Test of {sprt[0]:g} against {sprt[1]:g} Elo: {_llr_text(result.llr)}")
        parts.append("\n".join(figures))
    meaning = textwrap.fill(_conclusion(result, sprt), _WIDTH, break_on_hyphens=False)
    return "\n\n".join([*parts, meaning])


def _llr_text(llr: float) -> str:
    return f"LLR {llr:+.2f} (it stops at {-LLR_BOUND:.2f} or {LLR_BOUND:+.2f})"


def _conclusion(result: Comparison, sprt: Bounds | None) -> str:
    new, old = result.new, result.old
    if result.decision is None and sprt:
        return "Undecided: the test is unfinished, because the LLR has reached neither bound."
    if result.decision is None:
        return f"Undecided: these games do not tell whether {new} is stronger than {old}."
    is_stronger = result.decision == "stronger"
    verdict = f"{new} is {'stronger' if is_stronger else 'not stronger'} than {old}"
    if sprt and sprt[0] < 0 and is_stronger:
        verdict = f"{new} is not as much as {-sprt[0]:g} Elo weaker than {old}"
    elif sprt and sprt[0] > 0 and not is_stronger:
        verdict = f"{new} is not stronger than {old} by enough"
    if result.seed is None:
        return f"{verdict}."
    if sprt is None:
        return f"{verdict}: the whole interval is {'above' if is_stronger else 'below'} 0."
    liked, other = sprt[::-1] if is_stronger else sprt
    return f"{verdict}: the games favour {liked:g} Elo over {other:g}."
