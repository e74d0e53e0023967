"""`play` without --tui: it asks for moves and reports on a `Series`, line by line."""

from tttcli._console import Console
from tttcli._play.advice import (
    OddsPrinter,
    hint_for,
    result_text,
    review_of,
    undo_text,
    why_it_was_lost,
)
from tttcli._play.menus import HELP, ask_move, ask_new_game
from tttcli._play.series import Series, game_times
from tttcli._render.board import draw_board
from tttcli._render.points import cell_name
from tttcli._render.review import move_list
from tttcli._render.text import mark_name, timestamp
from tttcore import Mark, Outcome


class LineGame:
    def __init__(
        self, console: Console, series: Series, odds: OddsPrinter | None, seed: int | None
    ) -> None:
        self._console, self._series, self._odds, self._seed = console, series, odds, seed

    def run(self) -> None:
        """Play until the user wants no new game. Quitting raises `QuitError`."""
        series, say = self._series, self._console.say
        while True:
            self._play_game()
            say("\nU takes back your last move." if series.setup.humans else "")
            while (answer := ask_new_game(self._console, can_swap=series.setup.can_swap)) == "undo":
                if self._undo():
                    break
            if answer == "no":
                return
            if answer == "swap":
                series.begin(series.setup.swapped())
            elif answer == "yes":
                series.rematch()

    def _play_game(self) -> None:
        series, say = self._series, self._console.say
        say(f"\nGame {len(series.games)}: {' against '.join(map(self._who, Mark))}")
        while series.outcome is None:
            self._show_board()
            board = series.match.board
            say(f"{mark_name(board.turn)}'s turn ({series.tally.names[board.turn]}).")
            if series.match.player is None:
                if self._odds:
                    self._odds.show(board)
                series.start_turn()
                self._take_humans_turn()
            else:
                series.start_turn()
                series.play(cell := series.thinking()())
                say(f"{self._who(board.turn)} played {cell_name(board.shape, cell)}.")
        self._report()

    def _take_humans_turn(self) -> None:
        series, say, board = self._series, self._console.say, self._series.match.board
        while True:
            match ask_move(self._console, board):
                case int(cell):
                    return series.play(cell)
                case "resign":
                    return series.resign()
                case "undo":
                    if self._undo():
                        return None
                case "hint":
                    say(hint_for(board, self._seed)[1])
                case "help":
                    say(HELP)

    def _undo(self) -> bool:
        moves = self._series.undo()
        self._console.say(undo_text(self._series.setup.shape, moves))
        return bool(moves)

    def _show_board(self) -> None:
        game = self._series.match.game
        self._console.say(f"\n{timestamp()}\n{draw_board(game.board, *game.moves[-1:])}\n")

    def _report(self) -> None:
        game, say = self._series.match.game, self._console.say
        if game.board.is_over:
            self._show_board()
        say(result_text(game.board, outcome := self._series.outcome))
        # A draw needs no review, so it need not wait for one.
        if outcome is not Outcome.DRAW and (why := why_it_was_lost(review_of(game), outcome)):
            say(why)
        say(game_times(self._series.tally))
        say(f"Moves: {move_list(game.start.shape, game.moves)}")

    def _who(self, mark: Mark) -> str:
        return f"{mark_name(mark)} ({self._series.tally.names[mark]})"
