"""A table as a function in Python or C that depends on nothing."""

from tttcore._base.errors import TableError
from tttcore.export._document import Contents

_MOST_CELLS_IN_C = 39  # 3**39 is the last power of three that a long long holds


def to_python(table: Contents) -> str:
    chain = "".join(
        f"    if board == {number}:  # {board}\n        return {move}\n"
        for number, board, move in table.entries()
    )
    return f"{_comment(table, '#')}\n\ndef move(board):\n{chain}    return 0\n"


def to_c(table: Contents) -> str:
    if table.shape.width * table.shape.height > _MOST_CELLS_IN_C:
        raise TableError(f"a C integer holds a position of at most {_MOST_CELLS_IN_C} cells")
    chain = "".join(
        f"    if (board == {number}) return {move};  // {board}\n"
        for number, board, move in table.entries()
    )
    body = chain or "    (void)board;\n"
    return f"{_comment(table, '//')}\nint move(long long board)\n{{\n{body}    return 0;\n}}\n"


def _comment(table: Contents, lead: str) -> str:
    return (
        f"{lead} The strategy {table.strategy} as {table.sides} on {table.shape}, "
        "frozen by tttcore.\n"
        f"{lead} board is a base-3 number: X is 2, O is 1, empty is 0, and cell 1 comes first.\n"
        f"{lead} move returns the cell to play, from 1, or 0 for a position it does not know.\n"
    )
