"""A referee and a minimax that share nothing with tttcore. A position is a string of X, O and ."""

import functools
from fractions import Fraction


def text_of(board):
    return str(board).partition(":")[0].replace("/", "")


def turn(cells):
    return "X" if cells.count("X") == cells.count("O") else "O"


def free(cells):
    return [index + 1 for index, cell in enumerate(cells) if cell == "."]


def put(cells, move, mark=None):
    return cells[: move - 1] + (mark or turn(cells)) + cells[move:]


def has_line(cells, shape, mark):
    held = {divmod(index, shape.width) for index, cell in enumerate(cells) if cell == mark}
    return any(
        all((row + down * step, column + right * step) in held for step in range(shape.k))
        for row, column in held
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
    )


@functools.lru_cache(maxsize=200_000)
def result(cells, shape):
    """ "X wins", "O wins", "draw", or None."""
    for mark in "XO":
        if has_line(cells, shape, mark):
            return f"{mark} wins"
    return None if "." in cells else "draw"


def reachable(shape):
    seen, waiting = set(), ["." * (shape.width * shape.height)]
    while waiting:
        cells = waiting.pop()
        if cells not in seen:
            seen.add(cells)
            if not result(cells, shape):
                waiting += [put(cells, move) for move in free(cells)]
    return seen


@functools.lru_cache(maxsize=200_000)
def minimax(cells, shape):
    """The result and the plies left, when the winner hurries and the loser delays."""
    if result(cells, shape):
        return result(cells, shape), 0

    def liking(value):
        outcome, plies = value
        return (
            0 if outcome == "draw" else 1000 - plies if outcome[0] == turn(cells) else plies - 1000
        )

    return max(move_values(cells, shape).values(), key=liking)


def move_values(cells, shape):
    values = {move: minimax(put(cells, move), shape) for move in free(cells)}
    return {move: (outcome, plies + 1) for move, (outcome, plies) in values.items()}


@functools.lru_cache(maxsize=200_000)
def random_play(cells, shape):
    """The chances of X, O and a draw."""
    if result(cells, shape):
        return tuple(Fraction(result(cells, shape) == one) for one in ("X wins", "O wins", "draw"))
    following = [random_play(put(cells, move), shape) for move in free(cells)]
    return tuple(sum(chances) / len(following) for chances in zip(*following, strict=True))
