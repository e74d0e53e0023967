"""A game that is carried on: its randomness, its names and the numbers of its moves."""

import re

import pytest
from helpers import STRATEGIES, tttcli

from tttcore import Board, Game, Match, Shape, play_game, tournament
from tttcore.records import Record

MEDIUM = STRATEGIES["medium"]
GOMOKU = Board(Shape(15, 15, 5))


@pytest.mark.parametrize("kept", ["record", "game", "board"])
def test_a_new_match_for_each_move_draws_afresh_from_the_seed(kept):
    def moves(seed):
        match, cells = Match(None, None, start=GOMOKU), []
        for _ in range(5):
            match = Match(MEDIUM, None, start=getattr(match, kept), seed=seed)
            cells.append(match.step())
            if not match.board.is_over:
                match.play(match.board.legal_moves[-1])
        return cells

    assert all(max(moves(seed)) - min(moves(seed)) > 15 for seed in range(10))
    assert moves(7) == moves(7) != moves(8)


def test_a_tournament_game_from_an_opening_has_the_streams_of_its_seed_alone():
    for record in tournament([MEDIUM], openings=[Game(moves=[5, 1])], games=5, seed=1).records:
        match = Match(MEDIUM, MEDIUM, seed=record.seed)
        match.play(5)
        match.play(1)
        assert record.game.moves[2:] == tuple(match.step() for _ in record.game.moves[2:])


@pytest.mark.parametrize("start", [Board(), Board.from_moves([5, 1]), GOMOKU.play(113)])
def test_a_seed_gives_one_game_in_a_match_and_in_play_game(start):
    for seed in range(3):
        match = Match(MEDIUM, MEDIUM, start=start, seed=seed)
        while not match.board.is_over:
            match.step()
        assert play_game(MEDIUM, MEDIUM, start=start, seed=seed) == match.game


def test_people_keep_their_names():
    record = Record(Game(moves=[5]), "Ann", "Bob")
    match = Match(None, None, start=record)
    assert (match.record.x, match.record.o) == ("Ann", "Bob")
    match = Match(None, MEDIUM, start=record)
    match.restart()
    assert (match.record.x, match.record.o) == ("Ann", "medium")


@pytest.mark.parametrize("start", ["--resume g.jsonl", "--moves 1,4"])
def test_turns_have_the_numbers_of_their_moves(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tttcli("play", "--x", "human", "--save", "g.jsonl", typed="1\n4\nq\n")
    shown = tttcli("play", "--x", "human", *start.split(), typed="2\n5\n3\nn\n").stdout
    assert re.findall(r"Turn (\d): . at (\d)", shown) == [("3", "2"), ("4", "5"), ("5", "3")]
