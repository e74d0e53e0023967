"""A referee and a minimax for all five rules, which share nothing with tttcore.

A position is a string of X, O and . as in `naive`. Of a shape, only the four fields are read.
"""

import functools

from naive import free, put, turn

DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)
OTHER = {"X": "O", "O": "X"}
remembered = functools.lru_cache(maxsize=200_000)


@remembered
def ray(width, height, cell, down, right):
    """The cells beyond `cell` in one direction, up to the edge."""
    row, column = divmod(cell - 1, width)
    steps = ((row + down * n, column + right * n) for n in range(1, max(width, height)))
    return [y * width + x + 1 for y, x in steps if 0 <= y < height and 0 <= x < width]


def run(cells, shape, cell, direction):
    """The unbroken row of one side's marks through `cell`, ascending."""
    found = [cell]
    for sign in (1, -1):
        for one in ray(shape.width, shape.height, cell, sign * direction[0], sign * direction[1]):
            if cells[one - 1] != cells[cell - 1]:
                break
            found.append(one)
    return sorted(found)


@remembered
def lines(cells, shape):
    """The runs of k cells that end the game."""
    found, rule, k = set(), str(shape.rule), shape.k
    for cell, mark in enumerate(cells, start=1):
        is_exact = rule == "exact" or (rule, mark) == ("renju", "X")
        for direction in DIRECTIONS if mark != "." else ():
            row = run(cells, shape, cell, direction)
            if len(row) == k or not is_exact:
                found.update(tuple(row[at : at + k]) for at in range(len(row) - k + 1))
    return found


def additions(cells, shape, cell, direction):
    """Each free cell within four steps of `cell`, with the position in which X has it."""
    for sign in (1, -1):
        near = ray(shape.width, shape.height, cell, sign * direction[0], sign * direction[1])[:4]
        yield from ((one, put(cells, one, "X")) for one in near if cells[one - 1] == ".")


def fours(cells, shape, cell, direction):
    """For each way to exactly five through `cell`, the four stones that X already has."""
    added = additions(cells, shape, cell, direction)
    rows = ((one, run(after, shape, cell, direction)) for one, after in added)
    return [frozenset(row) - {one} for one, row in rows if len(row) == 5]


def lengths(cells, shape, cell):
    return [len(run(cells, shape, cell, direction)) for direction in DIRECTIONS]


def is_three(cells, shape, cell, direction):
    for one, after in additions(cells, shape, cell, direction):
        ways = [four for four in fours(after, shape, cell, direction) if one in four]
        is_straight = len(ways) == 2 and ways[0] == ways[1]
        makes_five = is_straight and 5 in lengths(after, shape, one)
        if is_straight and not makes_five and not is_forbidden(cells, shape, one):
            return True
    return False


def is_forbidden(cells, shape, cell):
    cells = put(cells, cell, "X")
    made = lengths(cells, shape, cell)
    if 5 in made or max(made) > 5:
        return 5 not in made
    counts = {one: len(set(fours(cells, shape, cell, one))) for one in DIRECTIONS}
    if sum(counts.values()) > 1:
        return True
    return sum(is_three(cells, shape, cell, one) for one in DIRECTIONS if not counts[one]) > 1


@remembered
def moves(cells, shape):
    if lines(cells, shape):
        return []
    if str(shape.rule) == "gravity":
        return [one for one in free(cells) if "." not in cells[one - 1 :: shape.width][1:]]
    if str(shape.rule) == "renju" and turn(cells) == "X":
        return [one for one in free(cells) if not is_forbidden(cells, shape, one)]
    return free(cells)


def result(cells, shape):
    """One of "X wins", "O wins", "draw" and None."""
    for line in lines(cells, shape):
        mark = cells[line[0] - 1]
        return f"{OTHER[mark] if str(shape.rule) == 'misere' else mark} wins"
    return None if moves(cells, shape) else "draw"


def reachable(shape):
    layer = {"." * (shape.width * shape.height)}
    while layer:
        yield from sorted(layer)
        layer = {put(cells, move) for cells in layer for move in moves(cells, shape)}


@remembered
def minimax(cells, shape):
    """The result and the plies left, when the winner hurries and the loser delays."""
    if over := result(cells, shape):
        return over, cells.count(".") if over == "draw" else 0

    def liking(value):
        outcome, plies = value
        return 0 if outcome == "draw" else (1 if outcome[0] == turn(cells) else -1) / plies

    return max(move_values(cells, shape).values(), key=liking)


def move_values(cells, shape):
    values = {move: minimax(put(cells, move), shape) for move in moves(cells, shape)}
    return {move: (outcome, plies + 1) for move, (outcome, plies) in values.items()}
