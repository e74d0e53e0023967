"""A program as Piet's stack commands.

The stack holds, from the bottom: stashed numbers, the variables, and the operands in use. A block
ends by pushing the number of the next one; `layout` builds the track that takes it there.
"""

import functools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple, assert_never

from tttcore.export._piet.language import (
    HALT,
    Block,
    Operation,
    Program,
    Read,
    Say,
    Set,
    Stash,
    Statement,
    Unstash,
    Value,
    Variable,
)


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


def compile_program(program: Program) -> list[Code]:
    """The code of each block. They are numbered from the last, which is 1; halting is one more."""
    _, *others = program.blocks
    numbers = {name: n for n, name in enumerate([*reversed(others), HALT], start=1)}
    compiler = _Compiler(program, numbers)
    blocks = [tuple(compiler.block(block)) for block in program.blocks.values()]
    zeros = constant(0) * (len(program.variables) + 1)  # one spare, for a failed read to drop
    return [zeros + blocks[0], *blocks[1:]]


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


class _Compiler:
    def __init__(self, program: Program, numbers: dict[str, int]) -> None:
        self._numbers = numbers
        self._depths = {variable: n for n, variable in enumerate(reversed(program.variables))}

    def block(self, block: Block) -> Iterator[Instruction]:
        for statement in block.statements:
            yield from self._statement(statement)
        default = self._numbers[block.then]
        target: Value = default
        for name, condition in block.when.items():
            target = condition * (self._numbers[name] - default) + target
        yield from self._value(target)

    def _statement(self, statement: Statement) -> Code:
        variables = len(self._depths)
        match statement:
            case Set(variable, value):
                return self._value(value) + self._store(variable)
            case Read(variable):
                # Push 0, read, and drop the item under the top. A read that fails pushes
                # nothing, which leaves the 0 on top and drops a variable instead.
                read = constant(0) + code("in number") + _roll(2, 1) + code("pop")
                return read + self._store(variable)
            case Say(text):
                characters: list[Value] = [*map(ord, text)] if isinstance(text, str) else [text]
                return sum((self._value(one) + code("out char") for one in characters), ())
            case Stash(numbers):
                pushes = sum((constant(number) for number in reversed(numbers)), ())
                return pushes + _roll(variables + len(numbers), len(numbers))
            case Unstash(variable):
                return _roll(variables + 1, variables) + self._store(variable)
        assert_never(statement)

    def _value(self, value: Value, above: int = 0) -> Code:
        """Push a value, when `above` operands already lie on top of the variables."""
        if isinstance(value, int):
            return constant(value)
        if isinstance(value, Operation):
            operands = (self._value(one, above + n) for n, one in enumerate(value.operands))
            return sum(operands, ()) + code(value.command)
        assert isinstance(value, Variable)
        depth = self._depths[value] + above
        put_back = _roll(depth + 2, 1) if depth else ()
        return _roll(depth + 1, depth) + code("duplicate") + put_back

    def _store(self, variable: Variable) -> Code:
        """Replace a variable with the value on top."""
        depth = self._depths[variable] + 1
        return _roll(depth + 1, depth) + code("pop") + _roll(depth, 1)
