"""`tttcli serve`."""

import click

import tttcore
from tttcli._app import App, player_argument, seconds_option, seed_option
from tttcli._catalog import PluginChoice
from tttcore import Strategy


@click.command()
@player_argument("player")
@click.option(
    "--protocol",
    type=click.Choice(["gomocup", "st3p"], case_sensitive=False),
    required=True,
    help="gomocup is for five in a row, st3p for any board.",
)
@seconds_option(help="The most that a move's budget may be, whatever the manager allows.")
@seed_option
@click.pass_obj
def serve(
    plugins: PluginChoice, player: str, protocol: str, seconds: float | None, seed: int | None
) -> None:
    """Play as an engine in another program's tournament.

    PLAYER answers a manager such as c-gomoku-cli or Piskvork on standard input and output.
    """

    # Not `with_app`: `tttcore.serve` must have the streams before any plugin is imported.
    def load() -> Strategy:
        app = App(plugins)
        app.warn_of_problems()
        return app.catalog.player(player)

    tttcore.serve(load, protocol=protocol, seconds=seconds, seed=seed)
