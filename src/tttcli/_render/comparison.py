"""A comparison of two players as text."""

import textwrap

from tttcli._render.text import shape_name, table
from tttcore import Comparison, Shape
from tttcore._base.text import counted

Bounds = tuple[float, float]

_WIDTH = 80
_MOST_ELO = 1200


def progress_line(result: Comparison) -> str:
    low, high = result.interval
    line = (
        f"{counted(len(result.records), 'game')}: {result.elo:+.0f} Elo ({low:+.0f} to {high:+.0f})"
    )
    return line if result.llr is None else f"{line}, {_evidence(result.llr)}"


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
            figures.append(f"Test of {sprt[0]:g} against {sprt[1]:g} Elo: {_evidence(result.llr)}")
        parts.append("\n".join(figures))
    meaning = textwrap.fill(_meaning(result, sprt), _WIDTH, break_on_hyphens=False)
    return "\n\n".join([*parts, meaning])


def _evidence(llr: float) -> str:
    return f"LLR {llr:+.2f} (it stops at -2.94 or +2.94)"


def _meaning(result: Comparison, sprt: Bounds | None) -> str:
    new, old = result.new, result.old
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
