"""How the reason for a forfeit names the player and the move."""

from tttcore._base.text import ShapeLike, cell_name, moves_are_columns


def forfeit_reason(name: str, mark: object, why: str) -> str:
    """`why`, led by whose fault it was, unless it already is."""
    lead = f"{name} ({mark}) forfeited" if name else f"{mark} forfeited"
    if why.startswith(lead):
        return why
    return f"{lead}: {why}" if why else lead


def place_name(shape: ShapeLike, cell: int) -> str:
    """The move as a page's board is labelled, whatever its size: `b2`, or `column 4`."""
    return f"column {cell_name(shape, cell)}" if moves_are_columns(shape) else shape.point(cell)
