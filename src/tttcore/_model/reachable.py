"""Every position that can follow a given one."""

from tttcore._model.board import positions

__all__ = ["positions"]
