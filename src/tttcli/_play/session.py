"""A run of games at the console: the questions and reports around the library's `Match`."""

from collections.abc import Mapping

from tttcli._console import Console
from tttcli._play.advice import AdvicePrinter
from tttcli._play.menus import ask_move, ask_new_game
from tttcli._play.saving import GameSaver
from tttcli._play.tally import GameTally, Turn, game_times, summary
from tttcli._render.board import draw_board
from tttcli._render.review import move_list, who_won
from tttcli._render.text import mark_name, timestamp
from tttcli._start_folder import StartFolder
from tttcore import Game, Mark, Match, Outcome
from tttcore._base import limits
from tttcore._base.text import cell_name


class Session:
    """Games between the same two players."""

    def __init__(self, console: Console, advice: AdvicePrinter, folder: StartFolder) -> None:
        self._console = console
        self._advice = advice
        self._folder = folder
        self._games: list[GameTally] = []
        self._names: Mapping[Mark, str] = {}

    def play(self, match: Match, names: Mapping[Mark, str], saver: GameSaver) -> None:
        """Play until the user wants no new game. Quitting raises `QuitError`."""
        self._names = names
        while True:
            self._play_game(match, saver)
            self._console.say()
            if not ask_new_game(self._console):
                return
            match.restart()
            saver.next_game()

    def show_summary(self, started: float) -> None:
        self._console.say()
        self._console.say(summary(self._games, self._names, limits.now() - started))
        self._console.say(timestamp())

    def _play_game(self, match: Match, saver: GameSaver) -> None:
        tally = GameTally()
        self._games.append(tally)
        versus = " against ".join(self._who(mark) for mark in Mark)
        self._console.say(f"\nGame {len(self._games)}: {versus}")
        started = limits.now()
        try:
            while not match.board.is_over:
                self._show(match.game)
                self._take_turn(match, tally, saver)
            tally.outcome = match.board.outcome
        finally:
            tally.seconds = limits.now() - started
        self._show(match.game)
        self._report(match.game, tally)

    def _take_turn(self, match: Match, tally: GameTally, saver: GameSaver) -> None:
        board, is_human = match.board, match.player is None
        self._console.say(f"{mark_name(board.turn)}'s turn ({self._names[board.turn]}).")
        if is_human:
            self._advice.show_odds(board)
        number, started, cell = len(match.game.moves) + 1, limits.now(), None
        try:
            cell = self._humans_move(match) if is_human else match.step()
        finally:
            move = None if cell is None else cell_name(board.shape, cell)
            tally.turns.append(turn := Turn(number, board.turn, limits.now() - started, move))

        # Saved before it is shown, so that no move that was seen can be lost.
        if cell is None:
            taken_back = [cell_name(board.shape, one) for one in match.game.moves[-2:]]
            match.undo(2)
            tally.undo(2)
            self._save(saver)
            self._console.say(f"Took back {' and '.join(taken_back)}.")
        elif is_human:
            match.play(cell, seconds=turn.seconds)
            self._save(saver)
        else:
            self._save(saver)
            self._console.say(f"{self._who(board.turn)} played {move}.")

    def _save(self, saver: GameSaver) -> None:
        with self._folder.entered():
            saver.save()

    def _humans_move(self, match: Match) -> int | None:
        """The cell, or None to go back to this player's previous turn."""
        while not isinstance(answer := ask_move(self._console, match.board), int):
            if answer == "hint":
                self._advice.show_hint(match.board)
            elif len(match.game.moves) < 2:
                self._console.say("You have no move to undo.")
            else:
                return None
        return answer

    def _show(self, game: Game) -> None:
        picture = draw_board(game.board, *game.moves[-1:])
        self._console.say(f"\n{timestamp()}\n{picture}\n")

    def _report(self, game: Game, tally: GameTally) -> None:
        board, say = game.board, self._console.say
        if board.outcome is Outcome.DRAW:
            say("It is a draw.")
        else:
            say(who_won(board))
            self._advice.show_where_it_was_lost(game)
        say(game_times(tally, self._names))
        say(f"Moves: {move_list(board.shape, game.moves)}")

    def _who(self, mark: Mark) -> str:
        return f"{mark_name(mark)} ({self._names[mark]})"
