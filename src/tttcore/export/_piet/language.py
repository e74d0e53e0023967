"""A little language of variables and blocks, which compiles to Piet's stack commands.

The stack holds, from the bottom: stashed numbers, the variables, and the operands in use. A block
ends by pushing the number of the next one; `layout` builds the track that takes it there.
"""

import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

VARIABLE_COUNT = 8
HALT = "halt"


class Instruction(NamedTuple):
    """A command, and the codels it takes: a push needs as many as the number that it pushes."""

    command: str
    size: int = 1


Code = tuple[Instruction, ...]


def code(*steps: str | int) -> Code:
    """Commands by name; a number is a push."""
    return tuple(Instruction(s) if isinstance(s, str) else Instruction("push", s) for s in steps)


def size(instructions: Iterable[Instruction]) -> int:
    return sum(instruction.size for instruction in instructions)


@functools.cache
def constant(number: int) -> Code:
    """A short way to push any number: 100 is `10 duplicate multiply`, not a 100-codel block."""
    if number < 0:
        return code(1) + constant(1 - number) + code("subtract")
    if number == 0:
        return code(1, "not")

    def adjusted(near: int, way: Code) -> Code:
        command = "add" if near < number else "subtract"
        return way if near == number else way + constant(abs(number - near)) + code(command)

    ways = [code(number)]
    if number > 7:
        for root in (math.isqrt(number), math.isqrt(number) + 1):
            ways.append(adjusted(root**2, constant(root) + code("duplicate", "multiply")))
        for factor in range(2, 8):
            for times in (number // factor, number // factor + 1):
                ways.append(adjusted(times * factor, constant(times) + code(factor, "multiply")))
    return min(ways, key=size)


def _roll(depth: int, count: int) -> Code:
    return constant(depth) + constant(count) + code("roll") if count % depth else ()


class Expression:
    """Python's operators build a tree of these. A condition is an expression worth 0 or 1."""

    def __add__(self, other: "Value") -> "Expression":
        return Operation("add", self, other)

    def __sub__(self, other: "Value") -> "Expression":
        return Operation("subtract", self, other)

    def __mul__(self, other: "Value") -> "Expression":
        return Operation("multiply", self, other)

    def __floordiv__(self, other: "Value") -> "Expression":
        return Operation("divide", self, other)

    def __mod__(self, other: "Value") -> "Expression":
        return Operation("mod", self, other)

    def __gt__(self, other: "Value") -> "Expression":
        return Operation("greater", self, other)

    def __lt__(self, other: "Value") -> "Expression":
        return Operation("greater", other, self)

    def __invert__(self) -> "Expression":
        """1 if this is zero, otherwise 0."""
        return Operation("not", self)

    def equals(self, other: "Value") -> "Expression":
        return ~(self - other)


Value = Expression | int


class Variable(Expression):
    """It starts at 0, and lies `depth` places down the stack. The shallowest are the cheapest."""

    def __init__(self, depth: int) -> None:
        self.depth = depth


class Operation(Expression):
    """One of Piet's commands, applied to its operands."""

    def __init__(self, command: str, *operands: Value) -> None:
        self.command, self.operands = command, operands


def _push(value: Value, above: int = 0) -> Code:
    """Push a value, when `above` operands already lie on top of the variables."""
    if isinstance(value, int):
        return constant(value)
    if isinstance(value, Operation):
        operands = (_push(one, above + n) for n, one in enumerate(value.operands))
        return sum(operands, ()) + code(value.command)
    assert isinstance(value, Variable)
    depth = value.depth + above
    put_back = _roll(depth + 2, 1) if depth else ()
    return _roll(depth + 1, depth) + code("duplicate") + put_back


def _store(variable: Variable) -> Code:
    """Replace a variable with the value on top."""
    depth = variable.depth + 1
    return _roll(depth + 1, depth) + code("pop") + _roll(depth, 1)


def assign(variable: Variable, value: Value) -> Code:
    return _push(value) + _store(variable)


def read(variable: Variable) -> Code:
    """Read a number. With none to read it gives 0 and spoils the other variables, so halt on 0."""
    # Push 0, read, and drop the item under the top. A read that fails pushes nothing, which
    # leaves the 0 on top and drops a variable instead.
    return constant(0) + code("in number") + _roll(2, 1) + code("pop") + _store(variable)


def say(text: str | Expression) -> Code:
    """Print a text, or the character with this code."""
    characters: list[Value] = [*map(ord, text)] if isinstance(text, str) else [text]
    return sum((_push(one) + code("out char") for one in characters), ())


def stash(numbers: Sequence[int]) -> Code:
    """Put numbers aside, for `unstash` to take in the same order."""
    pushes = sum((constant(number) for number in reversed(numbers)), ())
    return pushes + _roll(VARIABLE_COUNT + len(numbers), len(numbers))


def unstash(variable: Variable) -> Code:
    return _roll(VARIABLE_COUNT + 1, VARIABLE_COUNT) + _store(variable)


class Block(NamedTuple):
    """Run the statements. Go to the block in `when` whose condition holds, or else to `then`.

    At most one of the conditions may hold.
    """

    statements: Sequence[Code]
    then: str
    when: Mapping[str, Expression] = {}


def compile_blocks(blocks: Mapping[str, Block]) -> list[Code]:
    """The code of each block. The first block runs first, and nothing may jump to it."""
    _, *others = blocks
    numbers = {name: n for n, name in enumerate([*reversed(others), HALT], start=1)}
    compiled = []
    for statements, then, when in blocks.values():
        target: Value = numbers[then]
        for name, condition in when.items():
            target = condition * (numbers[name] - numbers[then]) + target
        compiled.append(sum(statements, ()) + _push(target))
    zeros = constant(0) * (VARIABLE_COUNT + 1)  # one spare, for a failed read to drop
    return [zeros + compiled[0], *compiled[1:]]
