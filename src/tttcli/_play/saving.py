"""Saving a game as it is played, and the command that continues it."""

import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs

import tttcore
from tttcli._render.review import move_list
from tttcli._start_folder import StartFolder
from tttcore import Board, Mark, Match, Outcome, Shape, TTTError
from tttcore._base import files
from tttcore._base.text import plain


@attrs.define
class GameSaver:
    """Saves a match after each move, under the players' `names`.

    `command` starts a game with the same plugins, settings and players. `autosave` is given for
    a game that is in the file already.
    """

    _folder: StartFolder
    _match: Match
    _names: Mapping[Mark, str]
    _command: Sequence[str]
    _path: Path | None
    _autosave: "tttcore.records.Autosave | None"
    _is_saved: bool = attrs.field(init=False, default=True)

    def save(self, outcome: Outcome | None) -> str | None:
        """Store the game, which was resigned if only `outcome` ends it. Returns any new problem."""
        if self._path is None:
            return None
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
                return f"the game is not being saved in {self._path}: {files.reason(error)}"
        return None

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
                words += ["--moves", move_list(game.start.shape, game.moves)]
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
