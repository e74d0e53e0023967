"""The start screen: the game, the opponent and the side."""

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
from tttcli._play.menus import GENTLE_LEVEL, LEVEL_NAMES, opponents
from tttcli._play.screen.panel import SizeCheck, rule_text
from tttcli._play.setup import GameSetup
from tttcli._render.text import game_name
from tttcore import Mark, Rule, Shape, TTTError
from tttcore._base.text import plain
from tttcore._players.plugin_function import HUMAN

_GAMES = [Shape.parse(one) for one in ("3x3", "connect4", "gomoku", "renju", "3x3:misere")]
_BOARDS = "3x3", "4x4", "5x5:4", "7x6:4", "9x9", "15x15", "19x19"


class StartScreen(Screen[None]):
    """Lists that start at the choices of `setup`. Play passes the highlighted ones to `begin`."""

    AUTO_FOCUS = "#game"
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
        self._board = attrs.evolve(setup.shape, rule=Rule.FREESTYLE)
        self._boards = list(dict.fromkeys([*map(Shape.parse, _BOARDS), self._board]))
        self._side = (setup.humans or [Mark.X])[0]
        self._summaries: dict[str, str] = {}
        """Each opponent that is listed, such as `expert:level=2`, with its summary."""
        self._default = ""

    def compose(self) -> ComposeResult:
        boards = [f"{one.width}x{one.height}, {one.k} in a row" for one in self._boards]
        yield Static(id="title")
        yield SizeCheck()
        with Vertical(id="form"):
            with Horizontal(id="lists"):
                yield _list("game", *map(game_name, _GAMES), "Other")
                with Vertical(id="other"):
                    yield _list("board", *boards)
                    yield _list("rule", *map(str, Rule))
                yield _list("opponent")
                yield _list("side", "X, first", "O, second")
            yield Static(id="note", markup=False)
            yield Button("Play", variant="primary", action="screen.play")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        shape = self._setup.shape
        self.query_one(Button).can_focus = False
        self._list("game").highlighted = [*_GAMES, shape].index(shape)
        self._list("board").highlighted = self._boards.index(self._board)
        self._list("rule").highlighted = list(Rule).index(shape.rule)
        self._list("side").highlighted = list(Mark).index(self._side)
        self._offer_opponents(shape, self._setup.players.get(self._side.opponent))

    def on_resize(self) -> None:
        self.query_one(SizeCheck).check(self, Shape())

    def on_option_list_option_highlighted(self) -> None:
        note = self.query_one("#note", Static)
        self.query_one("#other").display = self._index("game") == len(_GAMES)
        try:
            shape = self._shape()
        except TTTError as error:
            note.update(f"Choose another board or rule: {error}.")
            return
        self.query_one("#title", Static).update(game_name(shape))
        self._offer_opponents(shape, None if self._opponent == self._default else self._opponent)
        name = self._opponent
        who = "Two people share this screen" if name == HUMAN else plain(name)
        summary = self._summaries[name]
        note.update(f"{who}{summary and ': '}{summary}\n{rule_text(shape)}")

    def _offer_opponents(self, shape: Shape, chosen: str | None) -> None:
        """List those who play `shape`. The `chosen` one stays highlighted, if it is among them."""
        able = those_supporting(self._strategies, shape, lambda _: None)
        known, ladder = opponents(able, shape)
        # The present opponent may be a file or an engine, which is not registered.
        present = [one for one in self._setup.players.values() if one not in self._strategies]
        listed = {name: known.get(name, "") for name in (*ladder, HUMAN, *known, *present)}
        if listed == self._summaries:
            return
        self._summaries, self._default = listed, GENTLE_LEVEL if GENTLE_LEVEL in listed else "hard"
        labels = [
            f"Level {n}  {LEVEL_NAMES[name]}" if name in LEVEL_NAMES else name
            for n, name in enumerate(ladder, start=1)
        ]
        others = [Content(plain(name)) for name in list(listed)[len(ladder) + 1 :]]
        choices = self._list("opponent").clear_options()
        choices.add_options([*labels, None, "another person", None, *others])
        choices.highlighted = list(listed).index(chosen if chosen in listed else self._default)

    @property
    def _opponent(self) -> str:
        return list(self._summaries)[self._index("opponent")]

    async def action_move(self, direction: str) -> None:
        if self.focused:
            await self.focused.run_action(f"cursor_{direction}")
            self.on_option_list_option_highlighted()

    def action_play(self) -> None:
        side = list(Mark)[self._index("side")]
        players = {side: HUMAN, side.opponent: self._opponent}
        try:
            self._begin(self._setup.changed(players, self._shape()))
        except (TTTError, OSError, click.UsageError) as error:
            self.query_one("#note", Static).update(f"That cannot be played: {plain(str(error))}.")

    def _shape(self) -> Shape:
        if self._index("game") < len(_GAMES):
            return _GAMES[self._index("game")]
        board, rule = self._boards[self._index("board")], list(Rule)[self._index("rule")]
        return attrs.evolve(board, rule=rule)

    def _list(self, name: str) -> OptionList:
        return self.query_one(f"#{name}", OptionList)

    def _index(self, name: str) -> int:
        return self._list(name).highlighted or 0


def _list(name: str, *entries: str) -> OptionList:
    choices = OptionList(*entries, id=name)
    choices.border_title = name.capitalize()
    return choices
