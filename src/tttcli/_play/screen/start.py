"""The start screen: the opponent, the side, the board and the rule."""

from collections.abc import Callable
from typing import ClassVar

import attrs
import click
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Button, Footer, OptionList, Static

from tttcli._lookup import Lookup, those_supporting
from tttcli._play.menus import LEVELS
from tttcli._play.screen.panel import SizeCheck, rule_text
from tttcli._play.setup import GameSetup
from tttcore import Mark, Rule, Shape, TTTError
from tttcore._base.text import plain
from tttcore._players.plugin_function import HUMAN

_BOARDS = "3x3", "4x4", "5x5:4", "connect4", "9x9", "15x15", "19x19"


class StartScreen(Screen[None]):
    """Lists that start at the choices of `setup`. Play passes the highlighted ones to `begin`."""

    AUTO_FOCUS = "#opponent"
    # With priority, all keys act in the order typed, however fast they come.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "play", "Play", priority=True),
        Binding("up", "move('up')", show=False, priority=True),
        Binding("down", "move('down')", show=False, priority=True),
        Binding("left", "app.focus_previous", "Previous list", priority=True),
        Binding("right", "app.focus_next", "Next list", priority=True),
        Binding("escape", "app.back", "Back"),
        Binding("ctrl+q", "app.quit", "Quit", priority=True),
    ]

    def __init__(self, lookup: Lookup, setup: GameSetup, begin: Callable[[GameSetup], None]):
        super().__init__()
        self._strategies, self._setup, self._begin = lookup.registry.strategies, setup, begin
        shapes = {(one.width, one.height, one.k): one for one in map(Shape.parse, _BOARDS)}
        size = setup.shape.width, setup.shape.height, setup.shape.k
        self._board = shapes.setdefault(size, setup.shape)
        self._shapes = list(shapes.values())
        # The present opponent may be a file or an engine, which is not registered.
        self._opponents = list(
            dict.fromkeys([*LEVELS, HUMAN, *self._strategies, *setup.players.values()])
        )

    def compose(self) -> ComposeResult:
        ladder = [f"{'●' * n:·<5} {name}" for n, name in enumerate(LEVELS, start=1)]
        others = [Content(plain(name)) for name in self._opponents[len(LEVELS) + 1 :]]
        boards = [f"{one.width}x{one.height}, {one.k} in a row" for one in self._shapes]
        yield Static("Tic-tac-toe", id="title")
        yield SizeCheck()
        with Vertical(id="form"):
            with Horizontal(id="lists"):
                yield _list("opponent", *ladder, None, "another person", None, *others)
                yield _list("side", "X, first", "O, second")
                yield _list("board", *boards)
                yield _list("rule", *map(str, Rule))
            yield Static(id="note", markup=False)
            yield Button("Play", variant="primary", action="screen.play")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        setup = self._setup
        side = (setup.humans or [Mark.X])[0]
        opponent = setup.players.get(side.opponent, "hard")
        self.query_one(Button).can_focus = False
        self._list("opponent").highlighted = self._opponents.index(opponent)
        self._list("side").highlighted = list(Mark).index(side)
        self._list("board").highlighted = self._shapes.index(self._board)
        self._list("rule").highlighted = list(Rule).index(setup.shape.rule)

    def on_resize(self) -> None:
        self.query_one(SizeCheck).check(self, Shape())

    def on_option_list_option_highlighted(self) -> None:
        board, note = self._shapes[self._index("board")], self.query_one("#note", Static)
        if board.rule is not self._board.rule:  # choosing or leaving Connect Four sets the rule
            self._list("rule").highlighted = list(Rule).index(board.rule)
        self._board = board
        try:
            shape = self._shape()
        except TTTError as error:
            note.update(f"Choose another board or rule: {error}.")
            return
        able = [one.name for one in those_supporting(self._strategies, shape, lambda _: None)]
        opponents = self._list("opponent")
        for name, option in zip(self._opponents, opponents.options, strict=True):
            option.disabled = name in set(self._strategies) - set(able)
        if opponents.options[self._index("opponent")].disabled:
            opponents.action_cursor_up()
        opponents.refresh()
        name = self._opponents[self._index("opponent")]
        who = "Two people share this screen" if name == HUMAN else plain(name)
        if name in set(self._strategies):
            who = plain(f"{name}: {self._strategies[name].summary}")
        note.update(f"{who}\n{rule_text(shape)}")

    async def action_move(self, direction: str) -> None:
        if self.focused:
            await self.focused.run_action(f"cursor_{direction}")
            self.on_option_list_option_highlighted()

    def action_play(self) -> None:
        side = list(Mark)[self._index("side")]
        players = {side: HUMAN, side.opponent: self._opponents[self._index("opponent")]}
        try:
            self._begin(self._setup.changed(players, self._shape()))
        except (TTTError, OSError, click.UsageError) as error:
            self.query_one("#note", Static).update(f"That cannot be played: {plain(str(error))}.")

    def _shape(self) -> Shape:
        return attrs.evolve(self._board, rule=list(Rule)[self._index("rule")])

    def _list(self, name: str) -> OptionList:
        return self.query_one(f"#{name}", OptionList)

    def _index(self, name: str) -> int:
        return self._list(name).highlighted or 0


def _list(name: str, *entries: str | Content | None) -> OptionList:
    choices = OptionList(*entries, id=name)
    choices.border_title = name.capitalize()
    return choices
