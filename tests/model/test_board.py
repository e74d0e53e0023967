import copy
import functools
import itertools
import pickle
import tracemalloc
from collections import Counter
from xml.etree import ElementTree

import attrs
import naive
import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tttcore
from tttcore import Board, IllegalMoveError, InvalidBoardError, Mark, Outcome, Shape, tactics
from tttcore.testing import boards, games, shapes

any_board = boards(shape=shapes())


def test_known_numbers_of_positions():
    everything = list(tttcore.positions())
    assert len(everything) == len(set(everything)) == 5478
    assert len({board.canonical() for board in everything}) == 765
    assert Counter(board.outcome for board in everything) == {
        None: 4520,
        Outcome.X_WINS: 626,
        Outcome.O_WINS: 316,
        Outcome.DRAW: 16,
    }


def test_known_numbers_of_games():
    @functools.cache
    def nodes(board):
        return sum(
            (nodes(board.play(move)) for move in board.legal_moves), Counter([board.outcome])
        )

    counts = nodes(Board())
    assert counts.total() == 549_946
    assert [counts[outcome] for outcome in Outcome] == [131_184, 77_904, 46_080]


@pytest.mark.parametrize("text", ["3x3:3", "3x3:2", "4x2:3", "7x1:3", "2x2:1"])
def test_exactly_the_reachable_grids_are_accepted(text):
    shape = Shape.parse(text)
    accepted = set()
    for number, cells in enumerate(itertools.product(".OX", repeat=shape.width * shape.height)):
        try:
            board = Board.from_base3(number, shape=shape)
        except InvalidBoardError:
            continue
        assert naive.text_of(board) == "".join(cells)
        accepted.add("".join(cells))
    assert accepted == naive.reachable(shape)


@given(games(shape=shapes(max_side=7)))
def test_every_step_agrees_with_a_naive_referee(game):
    board, shape = game.start, game.start.shape
    cells = "." * (shape.width * shape.height)
    for move in game.moves:
        board, cells = board.play(move), naive.put(cells, move)
        result = naive.result(cells, shape)
        assert naive.text_of(board) == cells
        assert str(board.outcome) == str(result)
        assert board.is_over == bool(result)
        assert str(board.turn) == naive.turn(cells)
        assert list(board.legal_moves) == ([] if result else naive.free(cells))
    assert board.labels == tuple(str(n) if c == "." else c for n, c in enumerate(cells, 1))
    assert board.winning_lines == tuple(
        line for line in shape.lines if {cells[cell - 1] for cell in line} in ({"X"}, {"O"})
    )


@given(any_board)
def test_every_public_form_leads_back_to_the_board(board):
    for twin in (
        Board.parse(str(board)),
        Board.from_base3(board.base3, shape=board.shape),
        eval(repr(board)),
        pickle.loads(pickle.dumps(board)),
        copy.deepcopy(board),
    ):
        assert (twin, hash(twin)) == (board, hash(board))
        assert (twin.outcome, twin.legal_moves) == (board.outcome, board.legal_moves)


@given(any_board)
def test_canonical_is_shared_by_reflections(board):
    text, _, k = str(board).partition(":")
    rows = text.split("/")
    images = [rows[::-1], [row[::-1] for row in rows]]
    if board.shape.width == board.shape.height:
        images.append(["".join(column) for column in zip(*rows, strict=True)])
    for image in images:
        mirrored = Board.parse(f"{'/'.join(image)}:{k or 3}")
        assert mirrored.canonical() == board.canonical()
        assert board.canonical().base3 <= mirrored.base3


@given(boards(shape=shapes(max_side=4), over=False), st.sampled_from(Mark))
def test_tactics_agree_with_trying_every_cell(board, mark):
    def wins(cells):
        tries = {move: naive.put(cells, move, str(mark)) for move in naive.free(cells)}
        return tuple(move for move in tries if naive.has_line(tries[move], board.shape, str(mark)))

    cells = naive.text_of(board)
    assert tactics.winning_moves(board, mark) == wins(cells)
    assert tactics.fork_moves(board, mark) == tuple(
        move
        for move in board.legal_moves
        if move not in wins(cells) and len(wins(naive.put(cells, move, str(mark)))) > 1
    )


def test_tactics_refuse_a_letter_for_a_mark():
    with pytest.raises(TypeError, match=r"Mark\.X or Mark\.O"):
        tactics.winning_moves(Board(), "X")


def test_a_win_on_the_last_cell_is_no_draw():
    assert Board.parse("XOO/XOX/.XO").play(7).outcome is Outcome.X_WINS


def test_one_move_can_make_two_lines():
    assert Board.parse("XOX/OXO/XOX").winning_lines == ((1, 5, 9), (3, 5, 7))


@pytest.mark.parametrize(
    "move", [0, -1, 10, True, 5.0, "5", None, [5], numpy.True_, 10**5000], ids=type
)
def test_what_is_not_a_cell_is_refused(move):
    board = Board()
    for cell in board.legal_moves:  # even once the successors are remembered
        board.play(cell)
    for method in (board.play, board.at):
        with pytest.raises(IllegalMoveError, match="not a cell"):
            method(move)


def test_numpy_integers_are_cells():
    assert Board().play(numpy.int64(5)) == Board().play(5)


@pytest.mark.parametrize(
    ("moves", "cause"),
    [([5, 5], "move 2: cell 5 is already taken by X"), ([1, 4, 2, 5, 3, 6], "move 6: .* is over")],
)
def test_an_illegal_move_is_named(moves, cause):
    with pytest.raises(IllegalMoveError, match=cause):
        Board.from_moves(moves)


def test_a_board_is_frozen():
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        Board().turn = Mark.O


def test_the_same_marks_on_another_shape_are_another_board():
    assert Board(Shape(3, 3, 2)) != Board()


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("5x4:4", (5, 4, 4)),
        (" 4 X 3 ", (4, 3, 3)),
        ("15x15", (15, 15, 5)),
        ("7\u00d76:4", (7, 6, 4)),
    ],
)
def test_shapes_parse(text, shape):
    assert Shape.parse(text) == Shape(*shape)


@pytest.mark.parametrize("text", ["", "3", "0x3", "26x3", "3x3:4", "3x3:0", "3x3:", "-3x3", "²x3"])
def test_bad_shapes_are_refused(text):
    with pytest.raises(InvalidBoardError):
        Shape.parse(text)


def test_positions_stops_at_its_limit(monkeypatch):
    monkeypatch.setattr("tttcore._model.generation.MAX_LAYER", 1000)
    with pytest.raises(tttcore.SearchLimitError, match="1,000"):
        list(tttcore.positions(Board(Shape(9, 9, 5))))


def test_large_boards_are_not_kept():
    start, medium = Board(Shape(15, 15, 5)), tttcore.Registry.builtin().strategies["medium"]
    tttcore.play_game(medium, medium, start=start, seed=0)
    tracemalloc.start()
    for seed in range(1, 11):
        tttcore.play_game(medium, medium, start=start, seed=seed)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 200_000  # the boards of a single game take more


def test_notes_and_fills_stay_text_in_svg():
    nasty = '"/><script>&\x00'
    root = ElementTree.fromstring(Board().to_svg(notes={1: nasty}, fills={2: nasty}))
    assert not [element for element in root.iter() if "script" in element.tag]
    assert '"/><script>&\ufffd' in [element.text for element in root.iter()]


def test_a_notebook_gets_the_marks():
    svg = Board.parse("XO./..X/...")._repr_svg_()
    assert (svg.count("<path"), svg.count("<circle"), svg.count("<rect")) == (2, 1, 9)
