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
from tttcli._render.review import move_list
from tttcli._render.text import mark_name, timestamp
from tttcore import Mark, Outcome, Shape


class LineGame:
    def __init__(
        self, console: Console, series: Series, odds: OddsPrinter | None, seed: int | None
    ) -> None:
        self._console, self._series, self._odds, self._seed = console, series, odds, seed
        self._labels = series.setup.labels

    def run(self) -> None:
        """Play until the user wants no new game. Quitting raises `QuitError`."""
        series, say = self._series, self._console.say
        while True:
            self._play_game()
            retry = self._report()
            say("\nU takes back your last move." if series.setup.humans else "")
            if retry:
                say(f"T goes back to the turning point, to play move {retry} again.")
            offers = {"can_swap": series.setup.can_swap, "can_retry": bool(retry)}
            while (answer := ask_new_game(self._console, **offers)) == "undo":
                if self._undo():
                    break
            if answer == "no":
                return
            if answer == "swap":
                series.begin(series.setup.swapped())
            elif answer == "yes":
                series.rematch()
            elif retry and answer == "turning point":
                series.play_on_from(retry - 1)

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
                say(f"{self._who(board.turn)} played {self._labels.name(cell)}.")

    def _take_humans_turn(self) -> None:
        series, say, board = self._series, self._console.say, self._series.match.board
        while True:
            match ask_move(self._console, board, self._labels):
                case int(cell):
                    return series.play(cell)
                case "resign":
                    return series.resign()
                case "undo":
                    if self._undo():
                        return None
                case "hint":
                    say(hint_for(board, self._labels, self._seed)[1])
                case "help":
                    say(HELP)

    def _undo(self) -> bool:
        moves = self._series.undo()
        self._console.say(undo_text(self._labels, moves))
        return bool(moves)

    def _show_board(self) -> None:
        game = self._series.match.game
        drawing = draw_board(game.board, self._labels, *game.moves[-1:])
        self._console.say(f"\n{timestamp()}\n{drawing}\n")

    def _report(self) -> int | None:
        """Say how the game went. Returns the number of a move that a human may wish to retry."""
        series, say, labels = self._series, self._console.say, self._labels
        game, outcome, remark = series.match.game, series.outcome, None
        if game.board.is_over:
            self._show_board()
        say(result_text(game.board, outcome, labels))
        if outcome is not Outcome.DRAW:  # a draw needs no review, so it need not wait for one
            review = review_of(game)
            if why := why_it_was_lost(review, outcome, labels):
                say(why)
                remark = review.turning_point or review.lost_at
        say(game_times(series.tally))
        say(f"Moves: {move_list(labels, game.moves)}")
        # On plain 3x3, the turning point is never more than a few undos away.
        is_offered = labels.shape != Shape() and remark and remark.mark in series.setup.humans
        return remark.number if remark and is_offered else None

    def _who(self, mark: Mark) -> str:
        return f"{mark_name(mark)} ({self._series.tally.names[mark]})"
