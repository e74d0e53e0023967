"""A little language: whole-number variables, and blocks of statements that end in a jump."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Expression:
    """Python's operators build a tree of these. A condition is an expression worth 0 or 1."""

    def __add__(self, other: "Value") -> "Expression":
        return Operation("add", (self, other))

    def __sub__(self, other: "Value") -> "Expression":
        return Operation("subtract", (self, other))

    def __mul__(self, other: "Value") -> "Expression":
        return Operation("multiply", (self, other))

    def __floordiv__(self, other: "Value") -> "Expression":
        return Operation("divide", (self, other))

    def __mod__(self, other: "Value") -> "Expression":
        return Operation("mod", (self, other))

    def __gt__(self, other: "Value") -> "Expression":
        return Operation("greater", (self, other))

    def __lt__(self, other: "Value") -> "Expression":
        return Operation("greater", (other, self))

    def __invert__(self) -> "Expression":
        """1 if this is zero, otherwise 0."""
        return Operation("not", (self,))

    def equals(self, other: "Value") -> "Expression":
        return ~(self - other)


Value = Expression | int


@dataclass(frozen=True)
class Variable(Expression):
    name: str


@dataclass(frozen=True)
class Operation(Expression):
    """One of Piet's commands, applied to its operands."""

    command: str
    operands: tuple[Value, ...]


class Set(NamedTuple):
    variable: Variable
    value: Value


class Read(NamedTuple):
    """Read a number. With none to read it gives 0 and spoils the other variables, so halt on 0."""

    variable: Variable


class Say(NamedTuple):
    """Print a text, or the character with this code."""

    text: str | Expression


class Stash(NamedTuple):
    """Put numbers aside, for `Unstash` to take in the same order."""

    numbers: Sequence[int]


class Unstash(NamedTuple):
    variable: Variable


Statement = Set | Read | Say | Stash | Unstash
HALT = "halt"


class Block(NamedTuple):
    """Run the statements. Go to the block in `when` whose condition holds, or else to `then`.

    At most one of the conditions may hold.
    """

    statements: Sequence[Statement]
    then: str
    when: Mapping[str, Expression] = {}


class Program(NamedTuple):
    """The variables start at 0, and the last are the cheapest to reach.

    The first block runs first, and nothing may jump to it.
    """

    variables: Sequence[Variable]
    blocks: Mapping[str, Block]
