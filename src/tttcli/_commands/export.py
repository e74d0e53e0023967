"""`tttcli export`."""

import sys
from pathlib import Path

import click

from tttcli._app import App, mark_option, shape_option, with_app
from tttcli._text import counted, plain
from tttcore import Mark, Shape
from tttcore.export import PolicyTable

_ENDINGS = (".yaml", ".yml", ".json", ".py", ".c", ".png")


@click.command()
@click.argument("spec", metavar="STRATEGY")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help=f"The file to write. Its ending picks the format: {' '.join(_ENDINGS)}",
)
@mark_option
@click.option("--seed", type=int, metavar="N", help="Pick among moves by N, not the lowest cell.")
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
    if output.suffix.lower() not in _ENDINGS:
        raise click.BadParameter(f"it must end in one of {', '.join(_ENDINGS)}", param_hint="-o")
    if output.suffix.lower() == ".png" and shape != Shape():
        raise click.UsageError(f"a Piet picture plays 3x3:3 only, not {shape}")
    loaded = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    if output.exists() and output.resolve() in (Path(file).resolve() for file in loaded if file):
        raise click.BadParameter("that would overwrite a plugin's source", param_hint="-o")
    if source := app.catalog.table(spec):
        strategy = source.as_strategy()  # a converted table keeps its strategy's name

    only = marks[0] if len(marks) == 1 else None
    table = PolicyTable.build(strategy, shape=shape, mark=only, seed=seed)
    table.save(output, codel_size=codel_size)
    app.console.say(
        f"Wrote {plain(str(output))}: {table.strategy} as {' and '.join(map(str, marks))} "
        f"on {shape}, {counted(len(table.moves), 'position')}."
    )
