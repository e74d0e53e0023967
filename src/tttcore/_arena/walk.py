"""Walking all the positions that some players can reach, one ply at a time, within a limit."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tttcore._board import Board
from tttcore._errors import SearchLimitError
from tttcore._offering import fault
from tttcore._strategy import Strategy, Weights, weights_of

MAX_POSITIONS = 250_000


class Step(NamedTuple):
    """A position, and the moves that go on from it: none if the game is over."""

    board: Board
    weights: Weights
    following: list[Board]


def walk(start: Board, moves: Callable[[Board], Weights], advice: str = "") -> Iterator[list[Step]]:
    """For each ply, every position that `moves` can lead to, in a repeatable order."""
    layer, sizes = [start], [1]
    while layer:
        steps: list[Step] = []
        following: dict[Board, Board] = {}
        room = MAX_POSITIONS - sum(sizes)
        # Asking a strategy is the slow part, so give up as soon as the growth shows what is coming.
        too_large = _forecast(sizes, len(layer[0].legal_moves)) > room
        for board in layer:
            if too_large or len(following) > room:
                raise SearchLimitError(
                    f"the games on {start.shape} are heading past the limit of "
                    f"{MAX_POSITIONS:,} positions{advice}"
                )
            weights = {} if board.is_over else moves(board)
            after = [following.setdefault(new, new) for new in map(board.play, weights)]
            steps.append(Step(board, weights, after))
        yield steps
        layer = list(following)
        sizes.append(len(layer))


def _forecast(sizes: list[int], free: int) -> float:
    """The likely number of positions in the next two plies, from the growth over the last two."""
    if len(sizes) < 3:
        return 0
    growth = min(sizes[-1] / sizes[-3], free**2 / 4)
    return (sizes[-2] + sizes[-1]) * growth


def every_move(board: Board) -> Weights:
    return dict.fromkeys(board.legal_moves, 1)


class Answers:
    """An exact strategy's answers: remembered, and checked to depend on the board alone."""

    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy
        self._known: dict[Board, Weights] = {}
        self._unchecked: list[Board] = []

    def __call__(self, board: Board) -> Weights:
        if (weights := self._known.get(board)) is None:
            weights = self._known[board] = weights_of(self._strategy, board)
            self._unchecked.append(board)
        return weights

    def check(self, at_least: int = 0) -> None:
        """Ask again about each new position, in reverse, until `at_least` questions are put."""
        boards, self._unchecked = self._unchecked[::-1], []
        for board in boards * (1 + at_least // (len(boards) + 1)):
            again = weights_of(self._strategy, board)
            if again != self._known[board]:
                raise fault(
                    self._strategy,
                    board,
                    f"it is declared exact, but answered {_shown(self._known[board])} and then "
                    f"{_shown(again)}; return every move it might play, or use Strategy.sampled",
                )


def _shown(weights: Weights) -> str:
    return str(list(weights) if set(weights.values()) == {1} else weights)
