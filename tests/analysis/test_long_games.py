"""The work on a game grows with its length, and not with the square of that."""

import random

import pytest
from helpers import tttcli

import tttcore
from tttcore import Board, Game, Shape, records

MOVES = 150


@pytest.fixture
def game():
    rng, board, moves = random.Random(1), Board(Shape.parse("20x20:9:exact")), []
    for _ in range(MOVES):
        moves.append(rng.choice(board.legal_moves))
        board = board.play(moves[-1])
    return Game(Board(board.shape), moves)


@pytest.mark.parametrize(
    "use",
    [
        lambda game: [game.boards[n] for n in range(MOVES)],
        lambda game: tttcore.as_json(tttcore.postmortem(game, seconds=0.05)),
        lambda game: records.save([records.Record(game)], "game.html"),
        lambda game: tttcli(
            "analyze", "--shape", game.start.shape, "--moves", game.notation, "--seconds", 0.05
        ),
    ],
)
def test_a_game_is_replayed_only_a_few_times(game, use, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    play, calls = Board.play, []
    monkeypatch.setattr(Board, "play", lambda *both: calls.append(None) or play(*both))
    use(game)
    assert len(calls) < 12 * MOVES
