"""The scripts that fit the expert's networks still agree with the library."""

import json
from itertools import islice
from random import Random

import numpy as np
import pytest
from builds import needs_compiled, uncompiled
from helpers import ROOT

from tttcore import Board, Shape
from tttcore._model.board import position_of
from tttcore._search.expert.network import POINTS_PER_LOGIT


@pytest.mark.slow
@needs_compiled
def test_a_fit_learns_from_games_and_the_library_reads_it_alike(monkeypatch, tmp_path):
    pytest.importorskip("numba")
    monkeypatch.syspath_prepend(ROOT / "tests" / "tuning")
    import fit_network
    import self_play

    shape, rng, path = Shape(15, 15, 5), Random(1), tmp_path / "games.jsonl"
    games = islice(self_play.games(shape, 100, rng), 100)
    path.write_text("".join(json.dumps(game) + "\n" for game in games))
    boards, labels, _ = samples = fit_network.read_games([path], "five")
    matrix, logits = fit_network.fit("five", samples, passes=150)
    assert np.corrcoef(logits, labels)[0, 1] > 0.7

    network = uncompiled("tttcore._search.expert.network")
    monkeypatch.setattr(network, "weights_of", lambda _: matrix.astype(np.int16).ravel())
    state = uncompiled("tttcore._search.pattern_state").PatternState(shape)
    for board, logit in zip(boards[::100], logits[::100], strict=True):
        mine, theirs = (sum(1 << int(n) for n in np.flatnonzero(board == one)) for one in (1, 2))
        state.load(position_of(Board(shape))._replace(mine=mine, theirs=theirs))
        library = network.Network(state, state.side)
        library.load()
        assert library.points() == pytest.approx(logit * POINTS_PER_LOGIT, abs=12)


@pytest.mark.parametrize(
    ("line", "message"), [('{"shape": "9x9:5"}', "not 9x9:5"), ('{"shape": "15x', "whole game")]
)
def test_a_fit_refuses_games_that_it_would_misread(monkeypatch, tmp_path, line, message):
    pytest.importorskip("numba")
    monkeypatch.syspath_prepend(ROOT / "tests" / "tuning")
    import fit_network

    (tmp_path / "games.jsonl").write_text(f"\n{line}")
    with pytest.raises(SystemExit, match=f"line 2: .*{message}"):
        fit_network.read_games([tmp_path / "games.jsonl"], "five")
