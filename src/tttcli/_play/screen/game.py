"""The screen of a game: it turns keys and clicks into calls on a `Series`, and shows the result."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static

from tttcli._console import BadAnswerError
from tttcli._play.advice import best_lines, hint_for, review_of, undo_text
from tttcli._play.menus import is_whole_move, typed_move
from tttcli._play.screen import panel
from tttcli._play.screen.board_view import BoardView
from tttcli._play.screen.odds_view import OddsView
from tttcli._play.screen.panel import SizeCheck
from tttcli._play.screen.worker import Worker, timed
from tttcli._play.series import Series
from tttcli._render.text import title
from tttcore import Game, PluginError, Postmortem, SearchLimitError
from tttcore._base.text import plain
from tttcore._model.labels import Labels, moves_are_columns

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class GameScreen(Screen[None]):
    AUTO_FOCUS = ""
    # No command is a letter or a digit, since those spell cells.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", "Back"),
        Binding("right", "step(1)", "Forward"),
        Binding("escape", "study", "Saved game"),
        Binding("ctrl+t", "hint", "Hint"),
        Binding("ctrl+u", "undo", "Undo"),
        Binding("ctrl+r", "resign", "Resign"),
        Binding("ctrl+n", "new", "New"),
        Binding("ctrl+s", "swap", "Swap"),
        Binding("ctrl+o", "odds", "Odds"),
        Binding("ctrl+e", "app.menu", "Menu"),
        Binding("question_mark", "app.help", "Help"),
        Binding("ctrl+q", "app.quit", "Quit", priority=True),
    ]

    def __init__(self, series: Series, odds: OddsView, review: Postmortem | None, at: int):
        """A saved game that is studied comes with its `review`, and opens after `at` moves."""
        super().__init__()
        self._saved_review, self._saved_at = review, at
        self.failure: PluginError | SearchLimitError | None = None
        self._series, self._odds = series, odds
        self._board, self._moves = BoardView(), OptionList(id="moves")
        self._worker = Worker(self, self._failed)  # for moves and hints, so they never run at once
        self._review_worker = Worker(self, self._failed)
        self._review: Postmortem | None = None
        self._typed = self._to_confirm = ""
        self._last_key_moved = False
        self._message_lines = 2

    @property
    def _labels(self) -> Labels:
        return self._series.setup.labels

    def compose(self) -> ComposeResult:
        yield Static(id="title")
        yield SizeCheck()
        with Horizontal(id="table"):
            yield self._board
            with Vertical(id="panel"):
                yield Static(id="players")
                yield self._odds
                yield self._moves
                yield Static(id="score", markup=False)
        yield Static(id="message", markup=False)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._moves.can_focus, self._moves.border_title = False, "Moves"
        self.open_game()

    def on_resize(self) -> None:
        series = self._series
        self.query_one(SizeCheck).check(self, series.setup.shape)
        lines = panel.message_lines(series.setup.shape, self.size.height) if series.in_review else 2
        self._static("message").styles.height = self._message_lines = lines

    def open_game(self) -> None:
        """Show the game that the series has just begun."""
        series, shape = self._series, self._series.setup.shape
        self._board.labels = self._labels
        self._board.cursor = shape.height // 2 * shape.width + shape.width // 2 + 1
        self._static("title").update(title(shape))
        self._odds.estimator = series.setup.estimator
        what = "column" if moves_are_columns(shape) else "cell"
        self._next_turn(
            f"Click a {what}, type it, or choose it with the arrows and press Enter.",
            panel.rule_text(shape),
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """False hides a key from the footer, and None greys it."""
        series = self._series
        has_human = bool(series.setup.humans) or None
        if series.setup.studied and action in ("resign", "new", "swap"):
            return False
        return {
            "study": bool(series.setup.studied) and not series.is_studying,
            "step": series.in_review,
            "hint": self._board.has_cursor or series.in_review or None,
            "undo": not series.is_studying and has_human,
            "resign": not series.in_review and has_human,
            "swap": series.setup.can_swap,
        }.get(action, True)

    def on_key(self, event: events.Key) -> None:
        is_over = self._series.in_review
        last_key_moved, self._last_key_moved = self._last_key_moved, False
        if event.key in _ARROWS and not is_over:
            self._board.move_cursor(*_ARROWS[event.key])
            self._type("")
        elif event.key in ("enter", "space"):
            # An Enter out of habit, after a key that has played already, must not play again.
            if self._typed or self._board.hint or not (last_key_moved or is_over):
                self._play(self._typed)
        elif event.key in ("backspace", "escape"):
            self._type(self._typed[:-1] if event.key == "backspace" else "")
        elif event.character and event.character.isascii() and event.character.isalnum():
            self._type(
                (self._typed + event.character.lower())[: 6 if self._labels.are_numbers else 4]
            )
            if is_whole_move(self._labels, self._typed):
                self._last_key_moved = True
                self._play(self._typed)

    def on_board_view_clicked(self) -> None:
        self._play("")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self._series.in_review:
            self.action_step(event.option_index + 1 - len(self._board.game.moves))

    def action_hint(self) -> None:
        def show(move: int, *lines: str) -> None:
            self._board.hint = self._board.cursor = move
            self._say(*lines)

        board, labels, seed = self._board.game.board, self._labels, self._odds.context.seed
        if board.is_over:
            self._say("Step back, and the hint shows the best lines from there.")
            return
        self._say("Looking for a hint...")
        if self._series.in_review:
            self._worker.ask(
                lambda: best_lines(board, labels), lambda best: show(best[0], *best[1])
            )
        else:
            self._worker.ask(lambda: hint_for(board, labels, seed), lambda hint: show(*hint))

    def action_undo(self) -> None:
        moves = self._series.undo()
        (self._next_turn if moves else self._say)(undo_text(self._labels, moves))

    def action_study(self) -> None:
        self._series.begin(self._series.setup)
        self._next_turn()

    def action_resign(self) -> None:
        if self._is_confirmed("Resign"):
            self._series.resign()
            self._next_turn()

    def action_new(self) -> None:
        self._replace_game("New", self._series.rematch)

    def action_swap(self) -> None:
        self._replace_game("Swap", lambda: self._series.begin(self._series.setup.swapped()))

    def action_odds(self) -> None:
        self._odds.display = not self._odds.display
        self._odds.show(self._board.game.board)

    def action_step(self, plies: int) -> None:
        game = self._series.match.game
        number = min(max(len(self._board.game.moves) + plies, 0), len(game.moves))
        self._worker.cancel()
        self._board.hint = None
        self._show(game.undo(len(game.moves) - number))
        self._comment()

    def _type(self, text: str) -> None:
        if text or self._typed:
            self._say(f"Your move: {text}_" if text else "")
        self._typed = text

    def _play(self, typed: str) -> None:
        """Play the move that was `typed`, or else the one under the cursor.

        In the review of a finished game, that begins a new game from the position on view.
        """
        series, board = self._series, self._board.game.board
        if board.is_over:
            self._comment()
            return
        if series.match.player and not series.in_review:
            self._say(f"It is {series.match.player.name}'s turn.")
            return
        try:
            cell = typed_move(board, self._labels, typed or self._labels.name(self._board.cursor))
        except BadAnswerError as refusal:
            self._say(str(refusal), "Press ? for help.")
        else:
            if series.is_studying:
                self._saved_at = len(self._board.game.moves)
            if series.in_review:
                series.play_on_from(len(self._board.game.moves))
            series.play(cell)
            self._board.cursor = cell
            self._next_turn(f"{board.turn} played {self._labels.name(cell)}.")

    def _computer_moved(self, answer: tuple[int, float]) -> None:
        (cell, seconds), board, typed = answer, self._series.match.board, self._typed
        self._series.start_turn(seconds_ago=seconds)  # the time spent drawing is not the player's
        self._series.play(cell)
        self._next_turn(f"{board.turn} played {self._labels.name(cell)}.")
        if not self._series.in_review:
            self._type(typed)  # a half-typed "h12" must not become "12"

    def _failed(self, error: BaseException) -> None:
        if not isinstance(error, PluginError | SearchLimitError):
            raise error
        self.failure = error
        self._static("players").update(panel.players(self._series, has_failed=True))
        self._say(f"Error: {error}")

    def _next_turn(self, *news: str) -> None:
        """Call after any change to the game. It cancels work on the old position and redraws."""
        series, game = self._series, self._series.match.game
        self._worker.cancel()
        self._review_worker.cancel()
        self.on_resize()
        heading = "Saved game" if series.is_studying else "Variation"
        self._static("players").border_title = (
            heading if series.setup.studied else f"Game {len(series.games)}"
        )
        self.failure = self._review = self._board.hint = None
        self._board.has_cursor = not (series.in_review or series.match.player)
        self._static("players").update(panel.players(series))
        self._static("score").update(panel.score_line(series))
        self._moves.set_options(panel.moves(series, None))
        self._show(game.undo(len(game.moves) - self._saved_at) if series.is_studying else game)
        self._say(*news)
        self.refresh_bindings()
        if series.is_studying and self._saved_review:
            self._reviewed(self._saved_review)
        elif series.in_review:
            self._comment()
            self._review_worker.ask(lambda: review_of(game), self._reviewed)
        else:
            series.start_turn()
            if series.match.player:
                self._worker.ask(timed(series.thinking()), self._computer_moved)

    def _show(self, game: Game) -> None:
        self._board.game = game
        self._moves.highlighted = len(game.moves) - 1 if game.moves else None
        # While a person waits for the computer's move, working out odds would slow it down.
        if self._board.has_cursor or self._series.in_review or not self._series.setup.humans:
            self._odds.show(game.board)
        else:
            self._odds.wait()

    def _reviewed(self, review: Postmortem) -> None:
        self._review = review
        self._moves.set_options(panel.moves(self._series, review))
        self._show(self._board.game)
        if not (self._typed or self._board.hint):
            self._comment()

    def _comment(self) -> None:
        self._say(*panel.comment(self._series, self._review, len(self._board.game.moves)))

    def _replace_game(self, command: str, begin: Callable[[], None]) -> None:
        series = self._series
        if series.in_review or not series.match.game.moves or self._is_confirmed(command):
            series.leave()
            begin()
            self.open_game()

    def _is_confirmed(self, command: str) -> bool:
        if self._to_confirm == command:
            return True
        self._say(f"That ends this game. Choose {command} again if you mean it.")
        self._to_confirm = command
        return False

    def _say(self, *lines: str) -> None:
        self._typed = self._to_confirm = ""  # the new message replaces what showed them
        has_room = len(lines) < self._message_lines or not self._series.in_review
        separator = "\n" if has_room else "  "
        self._static("message").update(separator.join(map(plain, lines)))

    def _static(self, name: str) -> Static:
        return self.query_one(f"#{name}", Static)
