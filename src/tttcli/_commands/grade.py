"""`tttcli grade`."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import tttcore
from tttcli._app import App, with_app
from tttcli._console import few_prints
from tttcli._download import class_jobs, class_option, read_class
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
from tttcore._judging.answers import Task
from tttcore._judging.download import Download
from tttcore._judging.feedback import folded, page_names, save_feedback
from tttcore._judging.marking import Entry, checked_points, mark_all

_LEAST_PUZZLE_SECONDS = 120


def _read_points(text: str) -> dict[str, float]:
    points = {}
    for item in text.split(","):
        found = re.fullmatch(r"\s*(.+?)\s*=\s*([0-9]*\.?[0-9]+)\s*", item)
        if not found:
            raise ValueError(f"expected NAME=N, such as winner=2, not {item!r}")
        if found[1] in points:
            raise ValueError(f"{found[1]!r} is given twice")
        points[found[1]] = float(found[2])
    return points


@click.command()
@player_argument("players", metavar="[PLAYER]...", nargs=-1)
@class_option
@click.option(
    "--puzzles",
    type=click.IntRange(min=1),
    metavar="N",
    help="Put the same N puzzles to each player, in place of all positions.",
)
@click.option(
    "--points",
    type=_read_points,
    metavar="NAME=N,...",
    help="Weigh the checks, which are otherwise worth 1 each. "
    "puzzles=N gives N times the share of puzzles that were right.",
)
@adapter_option
@walk_options
@jobs_option
@csv_option(help="Write a row for each player as CSV.")
@html_option(help="Write a page with each player's lost game, mistakes and problems.")
@click.option(
    "--feedback",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Write a page for each player, with nobody else's name or marks in it.",
)
@json_option
@with_app
def grade(
    app: App,
    players: Sequence[str],
    download: str | None,
    puzzles: int | None,
    points: dict[str, float] | None,
    adapter: str | None,
    mark: Mark | None,
    shape: Shape | None,
    jobs: int,
    csv: Path | None,
    html: Path | None,
    feedback: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure how good players are, and show their mistakes.

    Exploitability is what the best reply gains over the game's value, with a win as 1 and a loss
    as -1. The optimal share is the chance, over all positions, that a move keeps the outcome. A
    mistake's cost is the points that it drops, times the chance that an opponent can lead it there.

    With several players, --class, --puzzles, --points, --as or any output option, each gets a row
    that also has its verdict, its points and its problems, such as a crash. A move may then take
    60 seconds, unless --seconds says otherwise. If there is only one PLAYER and it cannot be
    graded, the exit status is 1. `tttcli --help` says how to write a PLAYER.
    """
    if not (players or download):
        raise click.UsageError("name a PLAYER, or give --class")
    if puzzles and (mark or options["samples"]):
        raise click.UsageError(
            "--puzzles asks each puzzle once, so it takes no --mark or --samples"
        )
    outputs = [path for path in (csv, html) if path]
    is_one = len(players) == 1 and not download
    wants_row = adapter or outputs or puzzles or as_json or points or feedback
    if is_one and not (wants_row or app.lookup.description(players[0]).adapter):
        return _grade_one(app, players[0], mark, shape, options)

    app.lookup.guard(isolated=True)
    app.warn_of_problems()
    app.lookup.adapt(players, adapter)
    start = Board(app.lookup.shape(shape, players))
    strategies = entrants(app, players, start.shape) if players else []
    entries = [Entry(one.name, one, one._source.path) for one in strategies]
    work = None
    if download:
        students, work = read_class(app, download, adapter, shape)
        entries, jobs = entries + students, class_jobs(jobs)
    [(name, count)] = Counter(one.name for one in entries).most_common(1)
    if count > 1:
        raise click.UsageError(f"two rows would be named {plain(name)}; rename one")
    try:
        weights = checked_points(points or {}, entries, bool(puzzles))
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="'--points'") from None
    for path in outputs:  # only now are the players' own files known
        app.check_output(path, contents="marks")
    if feedback:
        _prepare_feedback(app, feedback, entries, outputs)
    asked = _puzzles(app, start, puzzles, options["seed"])
    task = Task(start, mark, **options, puzzles=asked, points=weights)
    book = _mark_and_report(app, entries, task, jobs, as_json, outputs, feedback, work)
    row = book.rows[0]
    has_answered = row.quiz and row.quiz.invalid < len(row.quiz.answers)
    if is_one and row.problems and not (row.grade or has_answered):
        raise PluginError(f"{row.name} could not be graded: {row.problems[0]}")
    return None


def _prepare_feedback(app: App, folder: Path, entries: list[Entry], outputs: list[Path]) -> None:
    """Make the folder, and refuse any page that could not be written."""
    app.folder.locate(folder).mkdir(parents=True, exist_ok=True)
    others = {folded(str(app.folder.locate(path).resolve())) for path in outputs}
    for name in page_names(one.name for one in entries).values():
        page = app.check_output(folder / name, contents="feedback")
        if folded(str(page.resolve())) in others:
            raise click.UsageError(f"{folder / name} is a student's page; give --html another name")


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
    feedback: Path | None,
    work: Download | None,
) -> Gradebook:
    console, shape, done = app.console, task.start.shape, itertools.count(1)
    logs_rows = work and console.is_redirected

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
            if work:
                object.__setattr__(book, "_summary", work.summary)
                object.__setattr__(book, "_passed_over", tuple(work.passed_over))
            for path in outputs:
                book.save(app.folder.locate(path))
            if feedback:
                save_feedback(book, app.folder.locate(feedback))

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
