"""`tttcli export`."""

from pathlib import Path

import click

from tttcli._app import App, with_app
from tttcli._options import mark_option, output_format, output_option, player_argument, shape_option
from tttcore import Mark, Shape
from tttcore._base import formats
from tttcore._base.text import counted, plain
from tttcore.export import PolicyTable


@click.command()
@player_argument("player")
@output_option(
    "-o",
    "--output",
    required=True,
    help=f"The file to write. Its ending picks the format: {formats.endings('table')}",
)
@mark_option
@click.option("--seed", type=int, metavar="N", help="Draw each move at random, with seed N.")
@shape_option
@click.option("--codel-size", type=int, default=1, metavar="N", help="Enlarge a .png N times.")
@with_app
def export(
    app: App,
    player: str,
    output: Path,
    mark: Mark | None,
    seed: int | None,
    shape: Shape | None,
    codel_size: int,
) -> None:
    """Save a strategy as a table, source code or a Piet picture.

    The file holds one move for each position that PLAYER can reach: its likeliest, unless --seed
    is given. A .yaml or .json table can itself be used as a PLAYER. A Piet picture (.png) plays
    3x3 only. `tttcli --help` says how to write a PLAYER.
    """
    app.lookup.guard(isolated=False)
    strategy, shape, marks = app.load_player(player, shape, mark)
    # Building can be slow, so refuse now what saving would only refuse afterwards.
    if output_format(output, "table").name == "piet" and shape != Shape():
        raise click.UsageError(f"a Piet picture plays 3x3:3 only, not {shape}")
    app.check_output(output, app.lookup.description(player).target, contents="table")
    if source := app.lookup.table(player):
        strategy = source.as_strategy()  # a converted table keeps its strategy's name

    only = marks[0] if len(marks) == 1 else None
    table = PolicyTable.build(strategy, shape=shape, mark=only, seed=seed)
    table.save(app.folder.locate(output), codel_size=codel_size)
    app.console.say(
        f"Wrote {plain(str(output))}: {table.strategy} as {' and '.join(map(str, marks))} "
        f"on {shape}, {counted(len(table.moves), 'position')}."
    )
