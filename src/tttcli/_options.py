"""The options and arguments that several commands share, and how their values are read."""

import contextlib
import functools
import importlib
import math
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tttcore import Board, Game, IllegalMoveError, InvalidBoardError, Mark, Rule, Shape
from tttcore._base import files, formats
from tttcore._model.labels import Labels, Names, moves_are_columns
from tttcore._model.notation import edges
from tttcore.rules._shape import MAX_SIDE

_MOST_INPUT_BYTES = 2**18  # more than `Board.parse` accepts


def output_format(path: Path, contents: formats.Contents) -> formats.Format:
    """The format that the ending of `-o` names. It must be able to hold `contents`."""
    if found := formats.format_of(path, contents):
        return found
    raise click.BadParameter(f"it must end in one of {formats.endings(contents)}", param_hint="-o")


def _check_seconds(_ctx: click.Context, _option: click.Parameter, value: float | None) -> object:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter("it must be a finite number above 0")
    return value


def _ending_in(name: str) -> Callable[..., Path | None]:
    def check(_ctx: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
        if path and not formats.is_named(path, name):
            raise click.BadParameter(f"the file's name must end in .{name}")
        return path

    return check


def _check_svg(_ctx: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix and not formats.is_named(path, "svg"):  # /dev/stdout has no ending
        raise click.BadParameter("the file's name must end in .svg")
    return path


def _complete(kind: str) -> Callable[..., Any]:
    # The module is imported only when Tab is pressed, so that other commands start sooner.
    return lambda *given: getattr(importlib.import_module("tttcli._completion"), kind)(*given)


player_argument = functools.partial(
    click.argument, metavar="PLAYER", shell_complete=_complete("players")
)
player_option = functools.partial(
    click.option, metavar="PLAYER", shell_complete=_complete("players")
)
output_option = functools.partial(
    click.option, type=click.Path(dir_okay=False, readable=False, path_type=Path), metavar="FILE"
)
csv_option = functools.partial(output_option, "--csv", callback=_ending_in("csv"))
html_option = functools.partial(output_option, "--html", callback=_ending_in("html"))
svg_option = functools.partial(output_option, "--svg", callback=_check_svg)
adapter_option = click.option(
    "--as",
    "adapter",
    metavar="ADAPTER",
    shell_complete=_complete("adapters"),
    help="Read each Python file through this adapter, such as cs50. `tttcli plugins` lists them.",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 61), default=1, metavar="N", help="Use N cores."
)
shape_option = click.option(
    "--shape",
    metavar="WxH[:K][:RULE]",
    type=Shape.parse,
    help="A board W wide and H high, where K in a row wins. K defaults to the shorter side, "
    f"at most 5. RULE is one of {', '.join(map(str, Rule))}; the first is the default. "
    "connect4, gomoku and renju are shapes too.",
)
mark_option = click.option(
    "--mark",
    type=click.Choice(Mark, case_sensitive=False),
    help="Use only this side, instead of both.",
)
rows_option = click.option(
    "--rows",
    type=click.Choice(["up", "down"], case_sensitive=False),
    help="Count rows up from the bottom, or down from the top. The default is up on a board "
    "with lettered edges, unless a pasted diagram has labels of its own.",
)
seconds_option = functools.partial(
    click.option, "--seconds", type=float, metavar="S", callback=_check_seconds
)
seed_option = click.option("--seed", type=int, metavar="N", help="Make random choices repeatable.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
estimator_option = click.option(
    "--estimator",
    metavar="NAME",
    shell_complete=_complete("estimators"),
    help="The estimator that gives the odds. `tttcli plugins` lists them. The default is "
    "random-play, or expert on more than 16 cells.",
)


def walk_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that `verify` and `grade` share."""
    samples = click.option(
        "--samples",
        type=click.IntRange(min=1),
        metavar="N",
        help="Ask a sampled player up to N times in each position. "
        "For a plain function or an adapted file, N defaults to 20.",
    )
    seconds = seconds_option(help="Run the player in its own process, with S seconds a move.")
    return mark_option(shape_option(samples(seconds(seed_option(command)))))


def labels_for(shape: Shape, rows: str | None, diagram: tuple[Names, Names] = ((), ())) -> Labels:
    """The console's labels: those of any `diagram`, with the rows as `--rows` says."""
    labels = Labels.of(shape, rows_up=True).with_edges(*diagram)
    return labels.with_rows(up=rows == "up") if rows else labels


def rows_arguments(labels: Labels) -> list[str]:
    """The option, if one is needed, that makes another command count rows in the same direction."""
    is_usual = labels.rows_up == labels_for(labels.shape, None).rows_up
    return [] if is_usual else ["--rows", "up" if labels.rows_up else "down"]


def read_game(moves: str | None, start: Board, labels: Labels) -> Game:
    if not moves:
        return Game(start)
    from tttcore._model.move_list import read_moves  # not needed at start-up

    return Game(start, read_moves(moves, start, labels))


def read_position(
    position: str | None, shape: Shape | None, rows: str | None
) -> tuple[Board, Labels]:
    """The position, and the labels in which to answer."""
    if position is None:
        board = Board(shape or Shape())
        return board, labels_for(board.shape, rows)
    if re.fullmatch("--[a-z-]+(=.*)?", position) and set(position) - set("-xob"):
        raise click.NoSuchOption(position)
    if position == "-":
        position = files.decode(sys.stdin.buffer.read(_MOST_INPUT_BYTES) if sys.stdin else b"")
    try:
        board = Board.parse(position, shape=shape)
    except InvalidBoardError:
        if _could_be_moves(position, shape):
            raise click.UsageError(
                "that looks like a list of moves: put --moves before it"
            ) from None
        if len(position) < 256 and "\0" not in position and Path(position).is_file():
            if formats.format_of(position, "games", reading=True):
                raise click.UsageError("that is a file of games: put --resume before it") from None
            endings = formats.endings("games", reading=True)
            raise click.UsageError(
                f"a file of games ends in one of {endings}; for a position, use - < FILE"
            ) from None
        raise
    return board, labels_for(board.shape, rows, edges(position, shape, board.shape.rule))


def _could_be_moves(text: str, shape: Shape | None) -> bool:
    """Whether `text` reads as moves: columns on `shape`, or cells on the largest board."""
    # Except as columns, digits alone may be a mistyped position instead.
    shapes = [] if text.isdigit() else [Shape(MAX_SIDE, MAX_SIDE, MAX_SIDE)]
    if shape and moves_are_columns(shape):
        shapes, text = [*shapes, shape], re.sub(r"\s+-?[0-9]+$", "", text)  # without any score
    for one in shapes:
        with contextlib.suppress(IllegalMoveError):
            return bool(Game.parse(text, shape=one).moves)
    return False
