"""The standings as CSV. A new column goes in `_HEADER` and `_row`."""

from collections.abc import Iterable, Sequence

from tttcore._base.csv_file import text_cell, write_rows
from tttcore._base.files import FilePath
from tttcore._tournament.result_rows import Standing, with_ranks

_COUNTS = ("wins", "draws", "losses", "forfeits")
_HEADER = ("rank", "name", "score", "score_low", "score_high", "elo", "elo_margin", *_COUNTS)


def write_csv(path: FilePath, ranking: Sequence[Standing], left_out: Iterable[str]) -> None:
    rows = [_row(*ranked) for ranked in with_ranks(ranking)]
    # A student who was left out must not be missing from the marks.
    rows += [["", text_cell(name), *[""] * len(_HEADER[2:])] for name in left_out]
    write_rows(path, [_HEADER, *rows])


def _row(rank: int, standing: Standing) -> list[object]:
    scores = (float(standing.score), *standing.interval)
    return [
        rank,
        text_cell(standing.name),
        *(f"{score:.4f}" for score in scores),
        *(f"{elo:z.1f}" for elo in (standing.elo, standing.elo_margin)),
        *(getattr(standing, count) for count in _COUNTS),
    ]
