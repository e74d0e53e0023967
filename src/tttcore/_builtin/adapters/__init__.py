"""The stock adapters. Each imports its code only when a file needs it."""

from types import ModuleType

from tttcore._players.adapter import Adapter
from tttcore._players.strategy import Strategy


def _cs50(module: ModuleType) -> Strategy:
    from tttcore._builtin.adapters.cs50 import adapt

    return adapt(module)


def _check_cs50(module: ModuleType) -> None:
    from tttcore._builtin.adapters.cs50_check import check

    check(module)


def _kaggle(module: ModuleType) -> Strategy:
    from tttcore._builtin.adapters.kaggle import adapt

    return adapt(module)


CS50 = Adapter(_cs50, name="cs50", summary="The tictactoe.py of CS50 AI", check=_check_cs50)
KAGGLE = Adapter(_kaggle, name="kaggle", summary="An agent for Kaggle's ConnectX")
