"""The PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.env_logger import EnvLogger

from tttcore._model.board import Board
from tttcore.learn import _arrays
from tttcore.learn._arrays import Observations, action_count, action_mask, cell_of, seen_by
from tttcore.rules import Mark, Shape
from tttcore.rules._marks import points

_MARKS = {"player_1": Mark.X, "player_2": Mark.O}
_AGENTS = {mark: agent for agent, mark in _MARKS.items()}


class TwoPlayerEnv(_arrays.BoardEnv, AECEnv):  # type: ignore[misc]
    """`player_1`, who is X, and `player_2` take turns on `board`.

    It checks actions itself. PettingZoo's tic-tac-toe leaves that to wrappers, which are slow.
    """

    metadata = {  # noqa: RUF012
        "name": "tttcore_v0",
        "render_modes": list(_arrays.RENDER_MODES),
        "render_fps": 1,
        "is_parallelizable": False,
    }

    def __init__(self, shape: Shape, render_mode: str | None) -> None:
        super().__init__(shape, render_mode)
        self.possible_agents = list(_MARKS)
        actions = action_count(shape)
        self.action_spaces: dict[str, spaces.Space[Any]] = {}
        self.observation_spaces: dict[str, spaces.Space[Any]] = {}
        for agent in _MARKS:
            self.action_spaces[agent] = spaces.Discrete(actions)
            planes = spaces.Box(0, 1, (shape.height, shape.width, 2), np.int8)
            mask = spaces.Box(0, 1, (actions,), np.int8)
            self.observation_spaces[agent] = spaces.Dict(observation=planes, action_mask=mask)
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game. Nothing in it is random, so `seed` has no effect."""
        self.board = Board(self.board.shape)
        self.agents = list(_MARKS)
        self.agent_selection = _AGENTS[Mark.X]
        self.rewards = dict.fromkeys(_MARKS, 0)
        self._cumulative_rewards = dict.fromkeys(_MARKS, 0)
        self.terminations = dict.fromkeys(_MARKS, False)
        self.truncations = dict.fromkeys(_MARKS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _MARKS}

    def observe(self, agent: str) -> dict[str, Observations]:
        """The board with the agent's marks first, and a mask that is all 0 out of its turn."""
        mask = action_mask(self.board)
        if agent != self.agent_selection:
            mask[:] = 0
        return {"observation": seen_by(_MARKS[agent], self.board), "action_mask": mask}

    def step(self, action: Any) -> None:
        """Play for the selected agent. An illegal action ends the game, with -1 for it alone."""
        mover = self.agent_selection
        if not self.agents:
            EnvLogger.warn_step_after_terminated_truncated()
        elif self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
        elif (cell := cell_of(action, self.board)) not in self.board.legal_moves:
            EnvLogger.warn_on_illegal_move()
            self.truncations = dict.fromkeys(_MARKS, True)
            self._end({agent: -1 if agent == mover else 0 for agent in _MARKS})
            self.agent_selection = self.agents[0]
        else:
            self.board = self.board.play(cell)
            self.agent_selection = _AGENTS[self.board.turn]
            if (outcome := self.board.outcome) is not None:
                self._end({agent: points(outcome, mark) for agent, mark in _MARKS.items()})
            if self.render_mode == "human":
                self.render()

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this beside `render`."""

    def _end(self, rewards: dict[str, int]) -> None:
        self.rewards, self.terminations = rewards, dict.fromkeys(_MARKS, True)
        self._accumulate_rewards()
