"""`tttcli serve`."""

import click

import tttcore
from tttcli._app import App
from tttcli._lookup import PluginOptions
from tttcli._options import player_argument, seconds_option, seed_option
from tttcore import Strategy
from tttcore._remote import PROTOCOLS


@click.command()
@player_argument("player")
@click.option(
    "--protocol",
    type=click.Choice(list(PROTOCOLS), case_sensitive=False),
    required=True,
    help=" ".join(f"{name} is for {purpose}." for name, purpose in PROTOCOLS.items()),
)
@seconds_option(help="Think for at most S seconds a move, even if the manager allows more.")
@seed_option
@click.pass_obj
def serve(
    plugins: PluginOptions, player: str, protocol: str, seconds: float | None, seed: int | None
) -> None:
    """Play as an engine in another program's tournament.

    PLAYER answers a manager such as c-gomoku-cli or Piskvork on standard input and output.
    `tttcli --help` says how to write a PLAYER.
    """

    # Not `with_app`: `tttcore.serve` must have the streams before any plugin is imported.
    def load() -> Strategy:
        app = App(plugins)
        app.warn_of_problems()
        return app.lookup.player(player)

    tttcore.serve(load, protocol=protocol, seconds=seconds, seed=seed)
