"""`tttcli grade`."""

import itertools
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
from click import ParameterSource

import tttcore
from tttcli._app import App, with_app
from tttcli._console import few_prints
from tttcli._entrants import entrants
from tttcli._options import (
    adapter_option,
    csv_option,
    html_option,
    jobs_option,
    json_option,
    player_argument,
    walk_options,
)
from tttcli._render.grade import grade_report, gradebook_report, row_line, row_report
from tttcli._render.text import shape_name
from tttcore import Board, Gradebook, GradebookRow, Mark, PluginError, Puzzle, Shape
from tttcore._base.text import plain
from tttcore._judging.marking import Entry, Task, mark_all
from tttcore._judging.submissions import submissions
from tttcore._players.plugin_function import name_from
from tttcore._plugins.descriptions import Description, resolve
from tttcore._remote.pool import cores
from tttcore._remote.strategy import unloadable

_LEAST_PUZZLE_SECONDS = 120


@click.command()
@player_argument("players", metavar="[PLAYER]...", nargs=-1)
@click.option(
    "--class",
    "download",
    metavar="FOLDER_OR_ZIP",
    type=click.Path(),
    help="Mark each student in this download. It needs --as, and uses every core by default.",
)
@click.option(
    "--puzzles",
    type=click.IntRange(min=1),
    metavar="N",
    help="Put the same N puzzles to each player, in place of all positions.",
)
@adapter_option
@walk_options
@jobs_option
@csv_option(help="Write a row for each player as CSV.")
@html_option(help="Write a page with each player's lost game, mistakes and problems.")
@json_option
@with_app
def grade(
    app: App,
    players: Sequence[str],
    download: str | None,
    puzzles: int | None,
    adapter: str | None,
    mark: Mark | None,
    shape: Shape | None,
    jobs: int,
    csv: Path | None,
    html: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure how good players are, and show their mistakes.

    Exploitability is what the best reply gains over the game's value, with a win as 1 and a loss
    as -1. The optimal share is the chance, over all positions, that a move keeps the outcome. A
    mistake's cost is the points that it drops, times the chance that an opponent can lead it there.

    With several players, --class, --puzzles, --as, --csv, --html or --json, each gets a row that
    also has its verdict and its problems, such as a crash. If there is only one PLAYER and it
    cannot be graded, the exit status is 1. `tttcli --help` says how to write a PLAYER.
    """
    if not (players or download):
        raise click.UsageError("name a PLAYER, or give --class")
    if download and not adapter:
        raise click.UsageError("--class needs --as, such as --as cs50")
    if puzzles and (mark or options["samples"]):
        raise click.UsageError(
            "--puzzles asks each puzzle once, so it takes no --mark or --samples"
        )
    outputs = [path for path in (csv, html) if path]
    is_one = len(players) == 1 and not download
    wants_row = adapter or outputs or puzzles or as_json
    if is_one and not (wants_row or app.lookup.description(players[0]).adapter):
        return _grade_one(app, players[0], mark, shape, options)

    app.lookup.guard(isolated=True)
    app.warn_of_problems()
    app.lookup.adapt(players, adapter)
    start = Board(app.lookup.shape(shape, players))
    strategies = entrants(app, players, start.shape) if players else []
    entries = [Entry(one.name, one, one._source.path) for one in strategies]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        if download and adapter:
            entries += _students(app, download, adapter, Path(scratch).resolve())
            if click.get_current_context().get_parameter_source("jobs") is ParameterSource.DEFAULT:
                jobs = cores()
        [(name, count)] = Counter(one.name for one in entries).most_common(1)
        if count > 1:
            raise click.UsageError(f"two rows would be named {plain(name)}; rename one")
        for path in outputs:  # only now are the players' own files known
            app.check_output(path, contents="marks")
        task = Task(start, mark, **options, puzzles=_puzzles(app, start, puzzles, options["seed"]))
        logs_rows = bool(download) and app.console.is_redirected
        book = _mark_and_report(app, entries, task, jobs, as_json, outputs, logs_rows)
    if is_one:
        _check_graded(book.rows[0])
    return None


def _check_graded(row: GradebookRow) -> None:
    has_answered = row.quiz and row.quiz.invalid < len(row.quiz.answers)
    if row.problems and not (row.grade or has_answered):
        raise PluginError(f"{row.name} could not be graded: {row.problems[0]}")


def _students(app: App, download: str, adapter_name: str, scratch: Path) -> Iterator[Entry]:
    registry = app.lookup.registry
    adapter, path = registry.adapters[adapter_name], app.folder.locate(download)
    shown = download.rstrip("/\\")
    for one in submissions(path, shown, adapter.file_name, scratch, app.console.warn):
        strategy = unloadable(name := name_from(one.name), one.problem)
        if one.file:
            given = Description(name, str(one.file), "", adapter.name)
            strategy = resolve(given, registry.strategies, registry.adapters, "isolated")
        yield Entry(one.name, strategy, one.source, one.folder)


def _puzzles(
    app: App, start: Board, count: int | None, seed: int | None
) -> Sequence[Puzzle] | None:
    if count is None:
        return None
    with app.console.progress("Making puzzles") as progress:
        seconds = max(_LEAST_PUZZLE_SECONDS, count)
        found = tttcore.puzzles(
            start, count=count, seed=seed or 0, seconds=seconds, progress=progress
        )
    if not found:
        raise click.UsageError(f"{start.shape} has no puzzle: no move on it is wrong")
    return found


def _grade_one(
    app: App, player: str, mark: Mark | None, shape: Shape | None, options: dict[str, Any]
) -> None:
    app.lookup.guard(isolated=options["seconds"] is not None)
    with few_prints(), app.console.progress("Grading") as progress:
        strategy, shape, marks = app.load_player(player, shape, mark)
        mark = marks[0] if len(marks) == 1 else None
        result = tttcore.grade(
            strategy, mark=mark, start=Board(shape), progress=progress, **options
        )
    report = grade_report(result, is_table=app.lookup.table(player) is not None)
    app.console.say(f"{strategy.name} on {shape_name(shape)}\n\n{report}")


def _mark_and_report(
    app: App,
    entries: Sequence[Entry],
    task: Task,
    jobs: int,
    as_json: bool,
    outputs: list[Path],
    logs_rows: bool,
) -> Gradebook:
    console, shape, done = app.console, task.start.shape, itertools.count(1)

    def log(row: GradebookRow) -> None:
        if logs_rows:
            console.say_to_stderr(f"{next(done)} of {len(entries)}: {row_line(row)}")

    def publish(book: Gradebook) -> None:
        try:
            if as_json:
                console.json(tttcore.as_json(book))
            elif len(entries) == 1 and not task.puzzles:
                console.say(row_report(book.rows[0], shape, task.mark))
            else:
                console.say(gradebook_report(book, shape, task.mark))
        finally:  # also when `| head` has stopped reading
            for path in outputs:
                book.save(app.folder.locate(path))

    try:
        with console.progress("Grading") as progress:
            book = mark_all(entries, task, jobs, None if logs_rows else progress, log)
    except KeyboardInterrupt as interrupt:
        so_far = getattr(interrupt, "result", None)
        if so_far and so_far.rows:  # an empty result must not replace a report
            publish(so_far)
        raise
    publish(book)
    return book
