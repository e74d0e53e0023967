"""`grade_all`, which marks each submission."""

from collections.abc import Callable, Iterable

from tttcore._base.errors import TTTError
from tttcore._exact.grade import grade
from tttcore._exact.verify import verify
from tttcore._grading.gradebook import Gradebook
from tttcore._grading.row import Row
from tttcore._model.board import EMPTY, Board
from tttcore._players.strategy import Strategy
from tttcore._tournament.settings import checked_players
from tttcore.rules import Mark


def grade_all(
    strategies: Iterable[Strategy],
    *,
    start: Board = EMPTY,
    mark: Mark | None = None,
    samples: int | None = None,
    seconds: float | None = None,
    jobs: int = 1,
    progress: Callable[[int, int], object] | None = None,
    seed: int | None = None,
) -> Gradebook:
    """Verify and grade each of `strategies`, and give one row for each."""
    rows = []
    for one in (players := checked_players(strategies)):
        try:
            found = grade(one, mark=mark, start=start), verify(one, mark=mark, start=start)
            rows.append(Row(one.name, *found))
        except TTTError as error:
            rows.append(Row(one.name, problems=(str(error),)))
        if progress:
            progress(len(rows), len(players))
    return Gradebook(tuple(rows))
