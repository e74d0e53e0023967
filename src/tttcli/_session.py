"""The game loop."""

from collections.abc import Mapping

from tttcli._adviser import Adviser
from tttcli._console import Console
from tttcli._drawing import draw_board
from tttcli._menus import Players, ask_move, ask_new_game
from tttcli._tally import Clock, GameRecord, Turn, game_times, summary
from tttcli._text import mark_name, move_list, timestamp
from tttcore import Board, Context, Game, Mark, Outcome


class Session:
    """A run of games between the same two players."""

    def __init__(
        self,
        console: Console,
        clock: Clock,
        adviser: Adviser,
        contexts: Mapping[Mark, Context],
    ) -> None:
        self._console = console
        self._clock = clock
        self._adviser = adviser
        self._contexts = contexts
        self._games: list[GameRecord] = []
        self._names: dict[Mark, str] = {}

    def play(self, start: Board, players: Players) -> None:
        """Play until the user wants no new game. Quitting raises `QuitError`."""
        self._names = {mark: one.name if one else "human" for mark, one in players.items()}
        while True:
            self._play_game(start, players)
            self._console.say()
            if not ask_new_game(self._console):
                return

    def show_summary(self, started: float) -> None:
        self._console.say()
        self._console.say(summary(self._games, self._names, self._clock.seconds() - started))
        self._console.say(timestamp(self._clock.now()))

    def _play_game(self, start: Board, players: Players) -> None:
        record = GameRecord()
        self._games.append(record)
        versus = " against ".join(self._who(mark) for mark in Mark)
        self._console.say(f"\nGame {len(self._games)}: {versus}")
        started = self._clock.seconds()
        try:
            while not (game := Game(start, record.moves)).board.is_over:
                self._show(game)
                self._take_turn(game.board, players, record)
            record.outcome = game.board.outcome
        finally:
            record.seconds = self._clock.seconds() - started
        self._show(game)
        self._report(game, record)

    def _take_turn(self, board: Board, players: Players, record: GameRecord) -> None:
        mark, strategy = board.turn, players[board.turn]
        self._console.say(f"{mark_name(mark)}'s turn ({self._names[mark]}).")
        if strategy is None:
            self._adviser.show_odds(board)
        started, cell = self._clock.seconds(), None
        try:
            if strategy is None:
                cell = self._humans_move(board, record)
            else:
                cell = strategy.choose(board, self._contexts[mark])
        finally:
            record.turns.append(Turn(mark, self._clock.seconds() - started, cell))
        if strategy is not None:
            self._console.say(f"{self._who(mark)} played {cell}.")

    def _humans_move(self, board: Board, record: GameRecord) -> int | None:
        """The cell, or None after going back to this player's previous turn."""
        while not isinstance(answer := ask_move(self._console, board), int):
            last_two = record.standing[-2:]
            if answer == "hint":
                self._adviser.show_hint(board)
            elif len(last_two) < 2:
                self._console.say("You have no move to undo.")
            else:
                for turn in last_two:
                    turn.undone = True
                self._console.say(f"Took back {last_two[0].cell} and {last_two[1].cell}.")
                return None
        return answer

    def _show(self, game: Game) -> None:
        picture = draw_board(game.board, game.moves[-1] if game.moves else None)
        self._console.say(f"\n{timestamp(self._clock.now())}\n{picture}\n")

    def _report(self, game: Game, record: GameRecord) -> None:
        board, say = game.board, self._console.say
        if board.outcome is Outcome.DRAW:
            say("It is a draw.")
        else:
            lines = " and ".join("-".join(map(str, line)) for line in board.winning_lines)
            say(f"{mark_name(board.turn.opponent)} wins! Winning line: {lines}")
        say(game_times(record, self._names))
        say(f"Moves: {move_list(game.moves)}")
        if board.outcome is not Outcome.DRAW:
            self._adviser.show_where_it_was_lost(game)

    def _who(self, mark: Mark) -> str:
        return f"{mark_name(mark)} ({self._names[mark]})"
