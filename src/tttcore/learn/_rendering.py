"""How both environments show their board."""

import warnings

from tttcore._base.errors import brief
from tttcore._model.board import Board

RENDER_MODES = ("ansi", "human")


def check_render_mode(mode: str | None) -> None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"render_mode must be 'ansi', 'human' or None, not {brief(mode)}")


def render(board: Board, mode: str | None) -> str | None:
    if mode == "ansi":
        return board.to_text()
    if mode == "human":
        print(board.to_text(), end="\n\n")
    else:
        warnings.warn("to render, make the environment with render_mode='ansi'", stacklevel=3)
    return None
