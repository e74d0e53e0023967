"""Misère: whoever makes a line loses."""

from tttcore.rules import _freestyle


class Referee(_freestyle.Referee):
    line_result = -1
