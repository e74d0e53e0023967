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
from tttcli._play.advice import hint_for, review_of
from tttcli._play.menus import read_move
from tttcli._play.screen import panel
from tttcli._play.screen.board_view import BoardView
from tttcli._play.screen.odds_view import OddsView
from tttcli._play.screen.panel import SizeCheck
from tttcli._play.screen.worker import Job, Worker, timed
from tttcli._play.series import Series, score
from tttcli._render.review import move_list
from tttcli._render.text import shape_name
from tttcore import Game, PluginError, Postmortem, SearchLimitError
from tttcore._base.text import plain
from tttcore._model.drawing import cell_name, moves_are_columns

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class GameScreen(Screen[None]):
    AUTO_FOCUS = ""
    # No command is a letter or a digit, since those spell cells.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", "Back"),
        Binding("right", "step(1)", "Forward"),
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

    def __init__(self, series: Series, odds: OddsView) -> None:
        super().__init__()
        self.failure: PluginError | SearchLimitError | None = None
        self._series, self._odds = series, odds
        self._board, self._moves = BoardView(), OptionList(id="moves")
        self._worker = Worker(self)  # moves and hints share it, so they never run at once
        self._review: Postmortem | None = None
        self._typed = self._to_confirm = ""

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
        self.query_one(SizeCheck).check(self, self._series.setup.shape)

    def open_game(self) -> None:
        """Show the game that the series has just begun."""
        series, shape = self._series, self._series.setup.shape
        self._board.cursor = shape.height // 2 * shape.width + shape.width // 2 + 1
        self._static("title").update(f"Tic-tac-toe on {shape_name(shape)}")
        self._static("players").border_title = f"Game {len(series.games)}"
        self._odds.estimator = series.setup.estimator
        self.on_resize()
        what = "column" if moves_are_columns(shape) else "cell"
        self._next_turn(
            f"Click a {what}, or choose it with the arrows or by typing, and press Enter.",
            panel.rule_text(shape),
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """False hides a key from the footer, and None greys it."""
        series = self._series
        if action in ("hint", "undo", "resign"):
            is_possible = self._board.has_cursor if action == "hint" else bool(series.setup.humans)
            return not series.outcome and (is_possible or None)
        return {"step": bool(series.outcome), "swap": series.setup.can_swap}.get(action, True)

    def on_key(self, event: events.Key) -> None:
        if self._series.outcome:
            return
        if event.key in _ARROWS:
            self._board.move_cursor(*_ARROWS[event.key])
            self._type("")
        elif event.key in ("enter", "space"):
            self._play(self._typed)
        elif event.key in ("backspace", "escape"):
            self._type(self._typed[:-1] if event.key == "backspace" else "")
        elif event.character and event.character.isascii() and event.character.isalnum():
            self._type((self._typed + event.character.lower())[:4])

    def on_board_view_clicked(self) -> None:
        if not self._series.outcome:
            self._play("")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self._series.outcome:
            self.action_step(event.option_index + 1 - len(self._board.game.moves))

    def on_job(self, job: Job) -> None:
        if job.is_wanted and isinstance(job.error, PluginError | SearchLimitError):
            self.failure = job.error
            self._static("players").update(panel.players(self._series, has_failed=True))
            self._say(f"Error: {job.error}")
        else:
            job.finish()

    def action_hint(self) -> None:
        def show(hint: tuple[int, str]) -> None:
            self._board.hint = self._board.cursor = hint[0]
            self._board.refresh()
            self._say(hint[1])

        board, seed = self._series.match.board, self._odds.context.seed
        self._say("Looking for a hint...")
        self._worker.ask(lambda: hint_for(board, seed), show)

    def action_undo(self) -> None:
        if moves := self._series.undo():
            self._next_turn(f"Took back {move_list(self._series.setup.shape, moves, ' and ')}.")
        else:
            self._say("You have no move to undo.")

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
        self._show(game.undo(len(game.moves) - number))
        self._comment()

    def _type(self, text: str) -> None:
        if text or self._typed:
            self._say(f"Your move: {text}_" if text else "")
        self._typed = text

    def _play(self, typed: str) -> None:
        """Play the move that was `typed`, or else the one under the cursor."""
        series, board = self._series, self._series.match.board
        if series.match.player:
            self._say(f"It is {series.match.player.name}'s turn.")
            return
        try:
            cell = read_move(board, typed or cell_name(board.shape, self._board.cursor))
        except BadAnswerError as refusal:
            self._say(str(refusal), "Press ? for help.")
        else:
            series.play(cell)
            self._board.cursor = cell
            self._next_turn(f"{board.turn} played {cell_name(board.shape, cell)}.")

    def _computer_moved(self, answer: tuple[int, float]) -> None:
        (cell, seconds), board, typed = answer, self._series.match.board, self._typed
        self._series.start_turn(seconds_ago=seconds)  # the time spent drawing is not the player's
        self._series.play(cell)
        self._next_turn(f"{board.turn} played {cell_name(board.shape, cell)}.")
        if not self._series.outcome:
            self._type(typed)  # a half-typed "h12" must not become "12"

    def _next_turn(self, *news: str) -> None:
        """Call after any change to the game. It cancels work on the old position and redraws."""
        series, game = self._series, self._series.match.game
        self._worker.cancel()
        self.failure = self._review = self._board.hint = None
        self._board.has_cursor = not (series.outcome or series.match.player)
        self._static("players").update(panel.players(series))
        self._static("score").update(plain(score(series.games)).removeprefix("Score: "))
        self._moves.set_options(panel.moves(series, None))
        self._show(game)
        self._say(*news)
        self.refresh_bindings()
        if series.outcome:
            self._comment()
            self._worker.ask(lambda: review_of(game), self._reviewed)
        else:
            series.start_turn()
            if series.match.player:
                self._worker.ask(timed(series.thinking()), self._computer_moved)

    def _show(self, game: Game) -> None:
        self._board.game = game
        self._board.refresh()
        self._moves.highlighted = len(game.moves) - 1 if game.moves else None
        # While a person waits for the computer's move, working out odds would slow it down.
        if self._board.has_cursor or self._series.outcome or not self._series.setup.humans:
            self._odds.show(game.board)
        else:
            self._odds.wait()

    def _reviewed(self, review: Postmortem) -> None:
        self._review = review
        self._moves.set_options(panel.moves(self._series, review))
        self.action_step(0)

    def _comment(self) -> None:
        self._say(*panel.comment(self._series, self._review, len(self._board.game.moves)))

    def _replace_game(self, command: str, begin: Callable[[], None]) -> None:
        series = self._series
        if series.outcome or not series.match.game.moves or self._is_confirmed(command):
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
        self._static("message").update("\n".join(map(plain, lines)))

    def _static(self, name: str) -> Static:
        return self.query_one(f"#{name}", Static)
