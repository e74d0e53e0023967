"""Strategies as OpenSpiel's bots and policies, and the other way round."""

import functools
import operator
from typing import Any

import pyspiel
from open_spiel.python.policy import Policy

from tttcore._base.errors import InvalidBoardError, brief, check_type
from tttcore._model.board import Board, position_of
from tttcore._players.context import Context
from tttcore._players.faults import Fault
from tttcore._players.plugin_function import check_support
from tttcore._players.strategy import Strategy, check_exact, check_is_strategy, weights_of
from tttcore.learn._arrays import actions_of, cell_of
from tttcore.rules import Mark, Rule, Shape
from tttcore.rules._grid import indexes
from tttcore.rules._shape import rule_suffix

_OUR_GOMOKU = {"dims": 2, "wrap": False}
_STONES_AS_MARKS = str.maketrans("bw", "xo")
_MOST_POSITIONS = 7**7  # every way to fill the columns of Connect Four


class _Game:
    """One of OpenSpiel's games whose rules are ours, and its states as boards."""

    def __init__(self, game: Any) -> None:
        self.loaded = pyspiel.load_game(game) if isinstance(game, str) else game
        check_type(self.loaded, pyspiel.Game, "a game, such as pyspiel.load_game('tic_tac_toe')")
        self.shape = _shape_of(self.loaded)

    def board(self, state: Any) -> Board:
        # From its picture, since a state that was set up, and not played, has no history.
        rows = str(state).split()[-self.shape.height :]
        board = _parsed(f"{'/'.join(rows)}:{self.shape.k}{rule_suffix(self.shape)}")
        if board.shape != self.shape:
            raise InvalidBoardError(f"this is not a state of {self.loaded}")
        return board

    def state(self, board: Board) -> Any:
        """An unfinished board as a state."""
        state = self.loaded.new_initial_state()
        for action in _actions_to(board):
            state.apply_action(action)
        return state


@functools.lru_cache(maxsize=8192)  # OpenSpiel comes to a position once for each order of moves
def _parsed(text: str) -> Board:
    return Board.parse(text.translate(_STONES_AS_MARKS))


def _shape_of(game: Any) -> Shape:
    name = game.get_type().short_name
    given = game.get_type().parameter_specification | game.get_parameters()  # over the defaults
    if name == "tic_tac_toe":
        return Shape()
    if name == "mnk":
        return Shape(given["m"], given["n"], given["k"])
    if name == "connect_four":
        return Shape(given["columns"], given["rows"], given["x_in_row"], rule=Rule.GRAVITY)
    if name != "gomoku":
        raise InvalidBoardError(
            f"{game} is not tttcore's game: use tic_tac_toe, mnk, gomoku or connect_four"
        )
    for key, ours in _OUR_GOMOKU.items():
        if given[key] != ours:
            raise InvalidBoardError(
                f"gomoku with {key}={given[key]} has other rules than tttcore's: use {key}={ours}"
            )
    rule = Rule.MISERE if given["anti"] else Rule.FREESTYLE
    return Shape(given["size"], given["size"], given["connect"], rule=rule)


def _chances(strategy: Strategy, board: Board) -> dict[int, float]:
    """The chance of every legal action, even if it is 0, as OpenSpiel expects."""
    weights = weights_of(strategy, board)
    total = sum(weights.values())
    return {action: weights.get(move, 0) / total for move, action in actions_of(board).items()}


class StrategyBot(pyspiel.Bot):  # type: ignore[misc]
    """A strategy as an OpenSpiel bot. It keeps no history: each state holds the position."""

    def __init__(self, strategy: Strategy, game: Any, context: Context) -> None:
        pyspiel.Bot.__init__(self)
        self._strategy, self._game, self._context = strategy, _Game(game), context
        check_is_strategy(strategy)
        check_support(strategy, self._game.shape)

    def step(self, state: Any) -> int:
        board = self._game.board(state)
        return actions_of(board)[self._strategy.choose(board, self._context)]

    def restart_at(self, state: Any) -> None:
        """Do nothing, where OpenSpiel's default would raise."""

    def provides_policy(self) -> bool:
        return self._strategy.is_exact

    def get_policy(self, state: Any) -> list[tuple[int, float]]:
        return list(_chances(self._strategy, self._game.board(state)).items())

    def step_with_policy(self, state: Any) -> tuple[list[tuple[int, float]], int]:
        return self.get_policy(state), self.step(state)


class StrategyPolicy(Policy):  # type: ignore[misc]
    def __init__(self, strategy: Strategy, game: Any) -> None:
        self._strategy, self._game = strategy, _Game(game)
        check_exact(strategy, "; use openspiel_bot, or freeze it with export.PolicyTable.build")
        check_support(strategy, self._game.shape)
        super().__init__(self._game.loaded, [0, 1])

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        if state.is_terminal() or player_id not in (None, state.current_player()):
            return {}
        return _chances(self._strategy, self._game.board(state))


def strategy_from(player: Any, game: Any, name: str) -> Strategy:
    ours = _Game(game)
    about: dict[str, Any] = {
        "name": name,
        "supports": functools.partial(operator.eq, ours.shape),
        "rules": [ours.shape.rule],
    }
    if hasattr(player, "action_probabilities"):
        weights = functools.partial(_policy_weights, player, ours)
        return Strategy.exact(weights, summary=f"An OpenSpiel policy for {ours.shape}", **about)
    bots = tuple(player) if isinstance(player, list | tuple) else (player, player)
    if len(bots) != 2 or not all(isinstance(bot, pyspiel.Bot) for bot in bots):
        raise TypeError(f"expected an OpenSpiel policy, bot or pair of bots, not {brief(player)}")
    move = functools.partial(_bot_move, bots, ours)
    return Strategy.sampled(move, summary=f"An OpenSpiel bot for {ours.shape}", **about)


def _policy_weights(policy: Any, game: _Game, board: Board) -> dict[int, float]:
    chances = policy.action_probabilities(game.state(board))
    return {_cell(action, board): chance for action, chance in chances.items() if chance != 0}


def _bot_move(bots: tuple[Any, ...], game: _Game, board: Board, _context: Context) -> int:
    state = game.state(board)
    bot = bots[state.current_player()]
    bot.restart_at(state)
    # Out of its turn, OpenSpiel's compiled random bot would crash the interpreter.
    is_stuck = type(bot) is pyspiel.Bot and bot.provides_policy() and not bot.get_policy(state)
    if is_stuck or (action := bot.step(state)) == pyspiel.INVALID_ACTION:
        raise Fault(
            f"the bot has no move as {board.turn}; give from_openspiel a pair, one for each side"
        )
    return _cell(action, board)


def _cell(action: int, board: Board) -> int:
    # An illegal cell is left for the strategy's own check to report.
    return cell_of(action, board) if board.shape.rule is Rule.GRAVITY else int(action) + 1


def _actions_to(board: Board) -> list[int]:
    """Actions that reach an unfinished board. Without gravity, each side's are ascending."""
    _, mine, theirs = position_of(board)
    x, o = (mine, theirs) if board.turn is Mark.X else (theirs, mine)
    if board.shape.rule is Rule.GRAVITY:
        return _columns_to(board, x, o)
    actions = [0] * (x | o).bit_count()
    actions[0::2], actions[1::2] = indexes(x), indexes(o)
    return actions


def _columns_to(board: Board, x: int, o: int) -> list[int]:
    """Take marks off the tops of the columns, by turns and the highest first, till none is left."""
    width = board.shape.width
    stack: list[tuple[int, list[int]]] = [(x | o, [])]
    seen: set[int] = set()
    while stack and len(seen) <= _MOST_POSITIONS:
        taken, columns = stack.pop()
        if not taken:
            return columns
        tops = taken & ~(taken << width)
        for index in reversed(indexes(tops & (x if taken.bit_count() & 1 else o))):
            if (before := taken ^ 1 << index) not in seen:
                seen.add(before)
                stack.append((before, [index % width, *columns]))
    raise InvalidBoardError(f"OpenSpiel needs an order of moves, and none was found for {board}")
