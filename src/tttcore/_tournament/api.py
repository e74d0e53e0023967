"""`tournament`, which checks its arguments and picks a runner."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor

from tttcore._base.errors import check_has_processes
from tttcore._base.files import FilePath
from tttcore._model.board import EMPTY, Board
from tttcore._players.strategy import Strategy
from tttcore._tournament.clock import Clock
from tttcore._tournament.result import Tournament
from tttcore._tournament.round_robin import RoundRobin
from tttcore._tournament.runners.direct import DirectRunner
from tttcore._tournament.runners.refereed import RefereedRunner
from tttcore._tournament.runners.runner import Runner
from tttcore._tournament.save_file import SaveFile
from tttcore._tournament.settings import Openings, Settings, checked_players


def tournament(
    strategies: Iterable[Strategy],
    *,
    start: Board = EMPTY,
    games: int | None = None,
    seed: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
    seconds: float | None = None,
    openings: Openings | None = None,
    save: FilePath | None = None,
    resume: bool = False,
    jobs: int = 1,
    sample_large: bool = False,
    gauntlet: str | None = None,
    clock: Clock | None = None,
    time_factors: Mapping[str, float] | None = None,
) -> Tournament:
    """Play every ordered pair of `strategies` from `start`, and rank them.

    Exact pairs are computed and the others play 100 games; with `games`, every pair plays that
    many. A pair too large to compute is a `SearchLimitError`, or with `sample_large` is played.
    `seed` repeats the games. `progress(done, total)` is called as the work advances.

    With `seconds`, each move's budget, it is refereed: each player runs in a process of its own,
    and a late answer, an error or a crash loses that game only. Without it, each strategy also
    meets itself, and one that fails drops out.

    `clock=(60, 1)` also calls in the referee: each side has 60 seconds for a game, and one more
    after each move. `time_factors` multiplies the time of the players that it names. `gauntlet`
    names the one player whose pairs are played.

    `openings` is a file's path, a number of them to make up, or games. Every ordered pair plays
    them in turn: once each, unless `games` says otherwise.

    `save` names a new `.jsonl` file, which gets each game as it ends; with `resume`, the games in
    it are not played again. After Ctrl-C, the `KeyboardInterrupt` has the `result` so far.

    The work is shared among `jobs` processes, or else given to an `executor`. The result is the
    same, unless a strategy keeps state or watches the clock.

    >>> first = Strategy.exact(lambda board: board.legal_moves[:1], name="first")
    >>> anywhere = Strategy.exact(lambda board: board.legal_moves, name="anywhere")
    >>> result = tournament([first, anywhere], games=10, seed=1)
    >>> result.ranking[0].name, len(result.records)
    ('first', 40)
    """
    players = checked_players(strategies)
    with save_file(save, resume=resume) as file:
        seed = file.seed if file and seed is None else seed
        settings = Settings.of(
            players, start, games, seed, openings, seconds, clock, time_factors, gauntlet
        )
        runner = runner_for(players, settings, executor, jobs)
        run = RoundRobin(runner, file, sample_large=sample_large)
        try:
            run.play(progress)
        except KeyboardInterrupt as interrupt:
            vars(interrupt)["result"] = run.result(is_complete=False)
            raise
        return run.result(is_complete=True)


@contextlib.contextmanager
def save_file(save: FilePath | None, *, resume: bool) -> Iterator[SaveFile | None]:
    """The run's file, if it has one. Afterwards the current folder is what it was."""
    if resume and save is None:
        raise ValueError("resume needs save, the file of the games played so far")
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(FileNotFoundError):  # the current folder has been deleted
            stack.enter_context(contextlib.chdir("."))  # back to it, if a strategy leaves it
        yield None if save is None else stack.enter_context(SaveFile.open(save, resume=resume))


def runner_for(
    players: Sequence[Strategy], settings: Settings, executor: Executor | None, jobs: int
) -> Runner:
    if settings.seconds is None and settings.clock is None:
        return DirectRunner(players, settings, executor, jobs)
    check_has_processes("a referee, which `seconds` or `clock` asks for,")
    return RefereedRunner(players, settings, executor, jobs)
