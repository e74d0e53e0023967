"""Setting up a game from the options of `tttcli play`: its start, its players and its file."""

import contextlib
import copy
import re
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import attrs
import click

import tttcore
from tttcli._app import App
from tttcli._lookup import StartFolder
from tttcli._options import labels_for, read_game, read_position, rows_arguments
from tttcli._render.review import move_list
from tttcore import Board, Game, Mark, Match, Outcome, Shape, Strategy, TTTError
from tttcore._base import files
from tttcore._base.text import plain
from tttcore._model.labels import Labels
from tttcore._players.plugin_function import HUMAN

if TYPE_CHECKING:
    from tttcore.records import Record


@attrs.define
class GameSaver:
    """Saves a match after each move, under the players' `names`.

    `command` starts a game with the same plugins, settings and players. `autosave` is given for
    a game that is in the file already.
    """

    _folder: StartFolder
    _match: Match
    _labels: Labels
    _names: Mapping[Mark, str]
    _command: Sequence[str]
    _path: Path | None
    _autosave: "tttcore.records.Autosave | None"
    _is_saved: bool = attrs.field(init=False, default=True)

    def save(self, outcome: Outcome | None, warn: Callable[[str], None]) -> None:
        """Store the game, resigned if only `outcome` ends it. `warn` is told of a new problem."""
        if self._path is None:
            return
        was_saved, self._is_saved = self._is_saved, False
        try:
            record = attrs.evolve(self._match.record, x=self._names[Mark.X], o=self._names[Mark.O])
            if outcome and not record.outcome:
                record = attrs.evolve(record, outcome=outcome, ending="resigned")
            with self._folder.entered():
                self._autosave = self._autosave or tttcore.records.Autosave(self._path, record)
                self._autosave.update(record)
            self._is_saved = True
        except (OSError, TTTError) as error:
            if was_saved:
                warn(f"the game is not being saved in {self._path}: {files.reason(error)}")

    def next_game(self) -> None:
        self._autosave = None

    def command(self) -> str | None:
        """The command line that continues the game, unless its board is empty."""
        game = self._match.game
        if game.board == Board(game.board.shape):
            return None
        if self._can_be_resumed():
            words = ["--resume", str(self._path)]
        else:
            words = [] if game.start.shape == Shape() else ["--shape", str(game.start.shape)]
            if game.start != Board(game.start.shape):
                words += ["--from", str(game.start)]
            if game.moves:
                # The command will have the direction of a diagram's rows, but not its labels.
                labels = Labels.of(game.start.shape).with_rows(up=self._labels.rows_up)
                words += ["--moves", move_list(labels, game.moves)]
            if self._path and self._is_saved:
                words += ["--save", str(self._path)]
        return plain(" ".join(map(_shell_word, [*self._command, *words])))

    def _can_be_resumed(self) -> bool:
        """Whether the file ends with this game: another may have been added meanwhile."""
        if not (self._path and self._autosave and self._is_saved):
            return False
        ours = self._autosave.record
        try:
            with self._folder.entered():
                last = tttcore.records.Autosave.resume(self._path, ours.game.start.shape).record
        except (OSError, TTTError):
            return False
        return (last.game, last.x, last.o) == (ours.game, ours.x, ours.o)


def _shell_word(word: str) -> str:
    """One argument, quoted if need be for this system's shells: on Windows, cmd and PowerShell."""
    if sys.platform == "win32":
        if re.fullmatch(r"[\w.:/\\=+-]+", word):
            return word
        # Backslashes are special only before a quote, such as the closing one.
        escaped = re.sub(r'(\\*)("|\Z)', lambda run: 2 * run[1] + (run[2] and '\\"'), word)
        return f'"{escaped}"'
    return shlex.quote(word)


class PlayOptions(NamedTuple):
    x: str | None = None
    o: str | None = None
    position: str | None = None
    moves: str | None = None
    save: Path | None = None
    resume: Path | None = None
    estimator: str | None = None
    seed: int | None = None
    shape: Shape | None = None
    rows: str | None = None
    seconds: float | None = None
    odds: bool = True
    tui: bool = False


class GameSetup:
    """Checks the options before anything is shown, and then starts the match.

    `players` describes who plays each side. If it is empty, the front end asks and fills it in.
    `study` is a saved game to open in place of a new one, with its labels.
    """

    def __init__(
        self, app: App, options: PlayOptions, study: "tuple[Record, Labels] | None" = None
    ) -> None:
        self._app, self._options, self.studied = app, options, study[0] if study else None
        sides = {Mark.X: options.x, Mark.O: options.o}
        self.players = {mark: text for mark, text in sides.items() if text is not None}
        app.lookup.keep_files_apart(self.players.values())
        self._people: dict[Mark, str] = {}  # the names that a resumed file has for humans
        self._autosave = self._resume(options.resume) if options.resume else None
        if study:
            self._game, self.labels = study[0].game, study[1]
            self.players = dict.fromkeys(Mark, HUMAN) | self._opponent_in(study[0])
        elif self._autosave:
            self._game = self._autosave.record.game
            self.labels = labels_for(self._game.start.shape, options.rows)
        else:
            self._game, self.labels = self._new_game()
        self.shape = self._game.start.shape
        self.names()  # a bad player is refused now
        self.estimator = app.lookup.estimator(options.estimator, self.shape)

    def names(self) -> dict[Mark, str]:
        """What to call each side on the screen."""
        return {mark: one.name if (one := self._strategy(mark)) else HUMAN for mark in Mark}

    @property
    def humans(self) -> list[Mark]:
        return [mark for mark in Mark if _is_human(self.players.get(mark, HUMAN))]

    @property
    def can_swap(self) -> bool:
        """Whether swapping sides would change anything. A saved table may hold only one side."""
        computers = [text for text in self.players.values() if not _is_human(text)]
        return bool(computers) and all(len(self._app.lookup.marks(one)) > 1 for one in computers)

    def swapped(self) -> "GameSetup":
        """The setup for a new game, in which each player has the other side."""
        other, options = copy.copy(self), self._options
        other.players = {mark.opponent: text for mark, text in self.players.items()}
        other._people = {mark.opponent: name for mark, name in self._people.items()}
        if self._autosave:
            other._autosave, other._game = None, Game(self._game.start)
        if options.seed is not None:  # or swapping back would repeat the first game
            other._options = options._replace(seed=options.seed + 1)
        return other

    def changed(self, players: dict[Mark, str], shape: Shape) -> "GameSetup":
        """The setup for a new game, saved in the same file. Another shape starts empty."""
        old, x, o = self._options, players[Mark.X], players[Mark.O]
        options = old._replace(x=x, o=o, shape=shape, save=old.resume or old.save, resume=None)
        if shape != self.shape:
            options = options._replace(position=None, moves=None)
        return GameSetup(self._app, options)

    def start(self) -> tuple[Match, GameSaver]:
        options, autosave = self._options, self._autosave
        start = autosave.record if autosave else self.studied or self._game
        x, o = map(self._strategy, Mark)
        match = Match(x, o, start=start, seed=options.seed, seconds=options.seconds)
        players = dict.fromkeys(Mark, HUMAN) | self.players
        names, path = players | self._people, options.resume or options.save
        folder, command = self._app.folder, self._command(players)
        return match, GameSaver(folder, match, self.labels, names, command, path, autosave)

    def _new_game(self) -> tuple[Game, Labels]:
        options, shape = self._options, self._options.shape
        if options.position is None:
            shape = self._app.lookup.shape(shape, self.players.values())
        start, labels = read_position(options.position, shape, options.rows)
        game = read_game(options.moves, start, labels)
        if game.board.is_over:
            raise click.UsageError(f"that game is over already ({game.board.outcome})")
        if options.save:
            path = self._app.check_output(options.save, contents="games")
            # A bad file is refused now, and not after a move.
            tttcore.records.Autosave(path, tttcore.records.Record(game))
        return game, labels

    def _opponent_in(self, record: "Record") -> dict[Mark, str]:
        """The installed strategy that a person played against in this game, if there was one."""
        lookup, found = self._app.lookup, {}
        for mark, name in zip(Mark, (record.x, record.o), strict=True):
            with contextlib.suppress(TTTError):
                lookup.registry.resolve(name)  # it is not trusted, so nothing is run
                lookup.strategy(name, record.game.start.shape, [mark])
                found[mark] = name
        return found if len(found) == 1 else {}

    def _resume(self, path: Path) -> "tttcore.records.Autosave":
        options = self._options
        if options.position or options.moves or options.save not in (None, path):
            raise click.UsageError("--resume takes its game from the file, and saves it there")
        autosave = tttcore.records.Autosave.resume(path, shape=options.shape)
        for note in autosave.record.notes:
            self._app.console.warn(f"{path}: {note}")
        if outcome := autosave.record.outcome:
            raise click.UsageError(
                f"the last game in {path} is over ({outcome}); --save adds a new one to the file"
            )
        self._resume_player(Mark.X, autosave.record.x)
        self._resume_player(Mark.O, autosave.record.o)
        return autosave

    def _resume_player(self, mark: Mark, name: str) -> None:
        """Let the file's player have this side, unless an option names another."""
        try:
            if not _is_human(name):
                self._app.lookup.registry.resolve(name)  # it is not trusted, so nothing is run
            self.players.setdefault(mark, name)
        except TTTError:
            if mark not in self.players:
                raise click.UsageError(
                    f"the file's {mark} is '{plain(name[:60])}', which is not human or a "
                    f"registered name: say who plays with --{str(mark).lower()}"
                ) from None
            if name and _is_human(self.players[mark]):
                self._people[mark] = name

    def _strategy(self, mark: Mark) -> Strategy | None:
        text = self.players.get(mark, HUMAN)
        return None if _is_human(text) else self._app.lookup.strategy(text, self.shape, [mark])

    def _command(self, players: dict[Mark, str]) -> list[str]:
        """The command line that starts a game with these plugins, settings and players."""
        options, plugins = self._options, self._app.lookup.plugins
        words = ["tttcli"] if plugins.installed else ["tttcli", "--no-plugins"]
        words += [word for one in plugins.extra for word in ("--plugin", one)]
        words += ["play", "--tui"] if options.tui else ["play"]
        words += ["--estimator", options.estimator] if options.estimator else []
        words += rows_arguments(self.labels)
        words += [] if options.odds else ["--no-odds"]
        for option, value in (("--seed", options.seed), ("--seconds", options.seconds)):
            words += [] if value is None else [option, str(value)]
        return [*words, "--x", players[Mark.X], "--o", players[Mark.O]]


def _is_human(text: str) -> bool:
    return text.strip().lower() == HUMAN
