"""`tttcli export`."""

from pathlib import Path

import click

from tttcli._app import App, mark_option, output_option, player_argument, shape_option, with_app
from tttcli._render.text import counted, plain
from tttcore import Mark, Shape
from tttcore._base import formats
from tttcore.export import PolicyTable


@click.command()
@player_argument("spec")
@output_option(
    "-o",
    "--output",
    required=True,
    help=f"The file to write. Its ending picks the format: {formats.endings('table')}",
)
@mark_option
@click.option("--seed", type=int, metavar="N", help="Draw each move by N; else the likeliest.")
@shape_option
@click.option("--codel-size", type=int, default=1, metavar="N", help="Enlarge a .png N times.")
@with_app
def export(
    app: App,
    spec: str,
    output: Path,
    mark: Mark | None,
    seed: int | None,
    shape: Shape | None,
    codel_size: int,
) -> None:
    """Freeze a strategy into a table, source code or a Piet picture."""
    app.warn_of_problems()
    shape, marks = app.catalog.shape(shape, [spec]), app.catalog.marks(spec, mark)
    strategy = app.catalog.strategy(spec, shape, marks)
    # Freezing can be slow, so refuse now what saving would only refuse afterwards.
    if (found := formats.format_of(output, "table")) is None:
        raise click.BadParameter(
            f"it must end in one of {formats.endings('table')}", param_hint="-o"
        )
    if found.name == "piet" and shape != Shape():
        raise click.UsageError(f"a Piet picture plays 3x3:3 only, not {shape}")
    app.check_output(output)
    if source := app.catalog.table(spec):
        strategy = source.as_strategy()  # a converted table keeps its strategy's name

    only = marks[0] if len(marks) == 1 else None
    table = PolicyTable.build(strategy, shape=shape, mark=only, seed=seed)
    table.save(output, codel_size=codel_size)
    app.console.say(
        f"Wrote {plain(str(output))}: {table.strategy} as {' and '.join(map(str, marks))} "
        f"on {shape}, {counted(len(table.moves), 'position')}."
    )
