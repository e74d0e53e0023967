"""Walking all the positions that some players can reach, one ply at a time, within a limit."""

import heapq
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tttcore._base.errors import SearchLimitError
from tttcore._base.limits import Limit
from tttcore._model.board import Board
from tttcore._players.connection import Connection, Weights
from tttcore._players.faults import Fault
from tttcore.rules._shape import STANDARD

MAX_POSITIONS = 250_000
MAX_SECONDS = 120
_SLOWEST_CALLS_IGNORED = 3
# A hidden 2% blunder slips through this many questions about twice in a billion runs.
REPEATED_QUESTIONS = 1000


class Step(NamedTuple):
    """A position, and the moves that go on from it: none if the game is over."""

    board: Board
    weights: Weights
    following: list[Board]


def walk(
    start: Board,
    moves: Callable[[Board], Weights],
    advice: str = "",
    *,
    has_time_limit: bool = True,
) -> Iterator[list[Step]]:
    """For each ply, every position that `moves` can lead to, in a repeatable order."""
    # The standard board is always walked to the end, however slow a strategy is.
    forecast = _TimeForecast() if has_time_limit and start.shape != STANDARD else None
    done = 0
    layer, sizes = [start], [1]
    while layer:
        steps: list[Step] = []
        following: dict[Board, Board] = {}
        # Asking a strategy is the slow part, so give up as soon as the growth shows what is coming.
        projected = _projected_positions(sizes, len(layer[0].legal_moves))
        for board in layer:
            total = done + len(layer) - len(steps) + max(projected, len(following))
            if total > MAX_POSITIONS:
                raise _too_large(start, f"{MAX_POSITIONS:,} positions{advice}")
            if forecast and forecast.is_too_slow(done, total):
                raise _too_large(start, f"{MAX_SECONDS} seconds{advice}")
            weights = {} if board.is_over else moves(board)
            after = [following.setdefault(new, new) for new in map(board.play, weights)]
            steps.append(Step(board, weights, after))
            done += 1
        yield steps
        layer = list(following)
        sizes.append(len(layer))


class _TimeForecast:
    """Predicts a walk's time. It ignores the slowest few calls, which may be loading a model."""

    def __init__(self) -> None:
        self._limit = Limit(MAX_SECONDS)
        self._elapsed = 0.0
        self._slowest = [0.0] * _SLOWEST_CALLS_IGNORED

    def is_too_slow(self, done: int, total: float) -> bool:
        """Whether `total` positions would pass the limit. Ask once before each position."""
        before, self._elapsed = self._elapsed, self._limit.elapsed
        heapq.heappushpop(self._slowest, self._elapsed - before)
        spent = self._elapsed - sum(self._slowest)
        return spent > 1 and spent * total > self._limit.seconds * done


def _too_large(start: Board, limit: str) -> SearchLimitError:
    return SearchLimitError(f"the games on {start.shape} are heading past the limit of {limit}")


def _projected_positions(sizes: list[int], moves: int) -> float:
    """The likely number of positions in the next two plies, from the growth over the last two."""
    if len(sizes) < 3:
        return 0
    # By the legal moves, not the free cells, of which gravity allows only a few.
    growth = min(sizes[-1] / sizes[-3], moves**2 / 4)
    return (sizes[-2] + sizes[-1]) * growth


def every_move(board: Board) -> Weights:
    return dict.fromkeys(board.legal_moves, 1)


class AnswerCache:
    """An exact strategy's answers: remembered, and checked to depend on the board alone."""

    def __init__(self, player: Connection, ask: Callable[[Board], Weights] | None = None) -> None:
        self._player, self._ask = player, ask or player.weights
        self._known: dict[Board, Weights] = {}
        self._unchecked: list[tuple[Board, Weights]] = []

    def __call__(self, board: Board) -> Weights:
        if (weights := self._known.get(board)) is None:
            weights = self._known[board] = self._ask(board)
            self._unchecked.append((board, weights))
        return weights

    def check(self, at_least: int = 0) -> None:
        """Ask each new question again, `at_least` times in all. Another answer is a `Fault`."""
        asked, self._unchecked = self._unchecked[::-1], []
        for board, first in asked * (1 + at_least // (len(asked) + 1)):
            if (again := self._ask(board)) != first:
                raise Fault(
                    f"it is declared exact, but answered {_shown(first)} and then "
                    f"{_shown(again)}; return every move it might play, or use Strategy.sampled"
                ).blame(self._player.name, f"{self._player} on {board}")


def _shown(weights: Weights) -> str:
    total = sum(weights.values())
    chances = {move: weight / total for move, weight in weights.items()}
    return str(list(weights) if total == len(weights) else chances)
