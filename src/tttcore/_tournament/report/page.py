"""Gathers what the tournament's page shows. report.html lays it out; report.js lists the games."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from tttcore._base import files
from tttcore._base.files import FilePath
from tttcore._base.numbers import score
from tttcore._model.odds import Odds
from tttcore._tournament.result_rows import Standing, with_ranks
from tttcore.records._page.data import game_data, rule_text
from tttcore.records._page.templates import template
from tttcore.records._record import Record
from tttcore.rules import Shape

Results = Mapping[tuple[str, str], Odds]


def write_page(
    path: FilePath,
    ranking: Sequence[Standing],
    results: Results,
    records: Sequence[Record],
    shape: Shape | None,
    **other_fields: object,
) -> None:
    """Write the page from a `Tournament`'s fields. The template uses `other_fields` as they are."""
    # A saved file is in the order that the games ended, and `analyze --game` must find the same.
    labels = records.store.labels() if hasattr(records, "store") else itertools.count(1)
    page = template("tttcore._tournament.report", "report.html").generate(
        other_fields,
        shape=shape,
        rule=shape and rule_text(shape),
        ranked=with_ranks(ranking),
        names=[standing.name for standing in ranking],
        score_against=functools.partial(_score_against, results),
        has_exact_pairs=any(odds.samples is None for odds in results.values()),
        game_count=len(records),
        games=map(_numbered, records, labels),
    )
    files.write(path, (piece.encode(errors="replace") for piece in page))


def _numbered(record: Record, number: int) -> dict[str, Any]:
    return game_data(record) | {"number": number}


def _score_against(results: Results, name: str, other: str) -> Fraction | None:
    """The player's mean score with both marks, or None if the two did not meet."""
    as_x, as_o = results.get((name, other)), results.get((other, name))
    scores = [score(as_x.x, as_x.draw)] if as_x else []
    scores += [score(as_o.o, as_o.draw)] if as_o else []
    return sum(scores, Fraction()) / len(scores) if scores and name != other else None
