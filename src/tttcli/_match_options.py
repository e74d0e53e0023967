"""The options that `tournament` and `compare` share, and the arguments that they become."""

import contextlib
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click

from tttcli._app import App
from tttcli._options import jobs_option, output_option, seconds_option, seed_option
from tttcore._base.errors import needs_extra
from tttcore._base.formats import Contents
from tttcore._tournament.openings import MAX_OPENINGS

_CONNECT_SECONDS = 10


def _openings(text: str) -> Path | int:
    if not text.removeprefix("-").isdecimal():
        return Path(text)
    if len(text) > 9 or not 1 <= int(text) <= MAX_OPENINGS:
        raise click.BadParameter(f"ask for 1 to {MAX_OPENINGS:,} openings, or name a file")
    return int(text)


def _clock(text: str) -> tuple[float, float]:
    total, plus, increment = text.partition("+")
    with contextlib.suppress(ValueError):
        clock = float(total), float(increment if plus else 0)
        if 0 < clock[0] < math.inf and 0 <= clock[1] < math.inf:
            return clock
    raise click.BadParameter("give the seconds for a game and for each move, such as 60+1")


def _time_factor(text: str) -> tuple[str, float]:
    name, _, factor = text.rpartition("=")
    with contextlib.suppress(ValueError):
        if name and 0 < float(factor) < math.inf:
            return name, float(factor)
    raise click.BadParameter("give a player's name and a number above 0, such as old=0.5")


_OPTIONS = (
    seconds_option(help="Referee it: S seconds a move, and a late answer loses the game."),
    click.option(
        "--clock",
        metavar="S+I",
        type=_clock,
        help="Referee it: each side has S seconds for a game, and I more after each move.",
    ),
    click.option(
        "--time-factor",
        "time_factors",
        metavar="NAME=F",
        type=_time_factor,
        multiple=True,
        help="Give that player F times the time. May be repeated.",
    ),
    click.option(
        "--openings",
        metavar="FILE|N",
        type=_openings,
        help="Begin with a file's openings, or N made up. Each is played with both colours.",
    ),
    seed_option,
    jobs_option,
    click.option(
        "--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address."
    ),
    output_option("--save", help="Add each game, as it ends, to a new .jsonl file."),
    click.option("--resume", is_flag=True, help="Play only the games that --save's file lacks."),
)


def match_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that are the fields of `MatchOptions`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


class MatchOptions(NamedTuple):
    seconds: float | None
    clock: tuple[float, float] | None
    time_factors: tuple[tuple[str, float], ...]
    openings: Path | int | None
    seed: int | None
    jobs: int
    scheduler: str | None
    save: Path | None
    resume: bool

    def prepare(self, app: App) -> None:
        """Refuse options that do not go together. Call it before any player is loaded."""
        is_timed = self.seconds is not None or self.clock is not None
        app.lookup.guard(isolated=is_timed)
        if self.resume and not self.save:
            raise click.UsageError("--resume needs --save FILE, the games played so far")
        if self.scheduler and self.jobs > 1:
            raise click.UsageError("--jobs does not go with --scheduler, whose workers do the work")
        if self.time_factors and not is_timed:
            raise click.UsageError("--time-factor needs --seconds or --clock")
        if len({name.lower() for name, _ in self.time_factors}) < len(self.time_factors):
            raise click.UsageError("--time-factor names one player twice")
        app.warn_of_problems()

    @contextlib.contextmanager
    def arguments(self, app: App, *outputs: Path | None) -> Iterator[dict[str, Any]]:
        """The library's keywords. Load the players first, so that no output replaces one."""
        book = self.openings if isinstance(self.openings, Path) else None
        for path in filter(None, (self.save, *outputs)):
            contents: Contents = "games" if path is self.save else "standings"
            app.check_output(path, *filter(None, [book]), contents=contents)
        arguments = self._asdict()
        with _cluster(arguments.pop("scheduler")) as executor:
            yield arguments | {
                "time_factors": dict(self.time_factors),
                "openings": app.folder.locate(book) if book else self.openings,
                "save": self.save and app.folder.locate(self.save),
                "executor": executor,
            }


@contextlib.contextmanager
def _cluster(address: str | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    with needs_extra("cluster", "Dask", click.UsageError):
        from distributed import Client
        from distributed.comm.addressing import resolve_address
    try:
        resolve_address(address)  # a client that fails on this is slow and noisy to end
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise click.BadParameter(
            f"no scheduler answers at {address}: {error}", param_hint="--scheduler"
        ) from None
    with client:
        yield client
