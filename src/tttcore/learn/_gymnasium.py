"""The Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from tttcore._model.board import Board
from tttcore._players.context import Context
from tttcore._players.plugin_function import check_support
from tttcore._players.strategy import Strategy, check_is_strategy
from tttcore.learn import _arrays
from tttcore.learn._arrays import Observations, action_count, action_mask, cell_of, seen_by
from tttcore.rules import Mark, Shape
from tttcore.rules._marks import check_mark, points

_Info = dict[str, Any]


class OpponentEnv(_arrays.BoardEnv, gymnasium.Env[Observations, Any]):
    """The agent plays `mark` on `board` against `opponent`, which may be replaced at any time."""

    metadata = {"render_modes": list(_arrays.RENDER_MODES), "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, opponent: Strategy, shape: Shape, mark: Mark | None, render_mode: str | None
    ) -> None:
        check_is_strategy(opponent)
        check_support(opponent, shape)
        if mark is not None:
            check_mark(mark)
        super().__init__(shape, render_mode)
        self.opponent, self.mark = opponent, mark or Mark.X
        self.action_space = gymnasium.spaces.Discrete(action_count(shape))
        self.observation_space = gymnasium.spaces.Box(0, 1, (shape.height, shape.width, 2), np.int8)
        # The spec lets `make_vec` and `check_env` build more environments like this one.
        self.spec = EnvSpec(
            "tttcore/TicTacToe-v0",
            entry_point="tttcore.learn:gymnasium_env",
            kwargs={"opponent": opponent, "shape": shape, "mark": mark, "render_mode": render_mode},
        )
        self._marks = [mark] if mark else list(Mark)
        self._context: Context | None = None
        self._has_ended = False

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[Observations, _Info]:
        """Start a game. `seed` fixes the sides drawn and the opponent's choices from here on."""
        super().reset(seed=seed)
        self.mark = self._marks[self.np_random.integers(len(self._marks))]
        self._context = Context(seed=int(self.np_random.integers(2**63)))
        self.board, self._has_ended = self._with_reply(Board(self.board.shape)), False
        return self._observe()

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, _Info]:
        """The reward is 1 for a win, -1 for a loss or an illegal action, and otherwise 0."""
        if self._context is None:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        cell, reward = cell_of(action, self.board), 0
        if self._has_ended:
            gymnasium.logger.warn("the episode has ended: call reset() before step()")
        elif cell not in self.board.legal_moves:
            reward, self._has_ended = -1, True
        else:
            self.board = self._with_reply(self.board.play(cell))
            if self.board.outcome is not None:
                reward, self._has_ended = points(self.board.outcome, self.mark), True
        observation, info = self._observe()
        return observation, float(reward), self._has_ended, False, info

    def _with_reply(self, board: Board) -> Board:
        if board.is_over or board.turn is self.mark:
            return board
        return board.play(self.opponent.choose(board, self._context))

    def _observe(self) -> tuple[Observations, _Info]:
        if self.render_mode == "human":
            self.render()
        return seen_by(self.mark, self.board), {"action_mask": action_mask(self.board)}
