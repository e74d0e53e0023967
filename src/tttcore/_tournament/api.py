"""`tournament`, which checks its arguments and picks a runner."""

import contextlib
from collections.abc import Callable, Iterable
from concurrent.futures import Executor

from tttcore._base.errors import check_has_processes
from tttcore._base.files import FilePath
from tttcore._model.board import EMPTY, Board
from tttcore._players.strategy import Strategy
from tttcore._tournament.result import Tournament
from tttcore._tournament.round_robin import RoundRobin
from tttcore._tournament.runners.direct import DirectRunner
from tttcore._tournament.runners.refereed import RefereedRunner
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
) -> Tournament:
    """Play every ordered pair of `strategies` from `start`, and rank them.

    Exact pairs are computed and the others play 100 games; with `games`, every pair plays that
    many. A pair too large to compute is a `SearchLimitError`, or with `sample_large` is played.
    `seed` repeats the games. `progress(done, total)` is called as the work advances.

    With `seconds`, each move's budget, it is refereed: each player runs in a process of its own,
    and a late answer, an error or a crash loses that game only. Without it, each strategy also
    meets itself, and one that fails drops out.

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
    if seconds is not None:
        check_has_processes("a referee, which `seconds` asks for,")
    if resume and save is None:
        raise ValueError("resume needs save, the file of the games played so far")
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(FileNotFoundError):  # the current folder has been deleted
            stack.enter_context(contextlib.chdir("."))  # back to it, if a strategy leaves it
        file = None if save is None else stack.enter_context(SaveFile.open(save, resume=resume))
        if file and seed is None:
            seed = file.seed
        settings = Settings.of(players, start, games, seed, seconds, openings)
        runner = (DirectRunner if seconds is None else RefereedRunner)(
            players, settings, executor, jobs
        )
        run = RoundRobin(runner, file, sample_large=sample_large)
        try:
            run.play(progress)
        except KeyboardInterrupt as interrupt:
            vars(interrupt)["result"] = run.result(is_complete=False)
            raise
        return run.result(is_complete=True)
