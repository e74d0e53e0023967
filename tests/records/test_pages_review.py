"""Studying a review on its page: the turning point, a remark's lines, and the command."""

import shlex

import pytest
from helpers import tttcli
from page_helpers import numbered_cells, replay, texts
from playwright.sync_api import expect
from sample_records import GOMOKU, OPEN, WON

from tttcore import Board, Game, Mark, Outcome, Postmortem, Remark, Shape, postmortem
from tttcore._model.labels import Labels
from tttcore.records import Record
from tttcore.records._page import review_page

REMARK = Remark(2, Mark.O, 129, 2, None, Outcome.X_WINS, line=(1, 17, 3), better_line=(4, 5))
REVIEW = Postmortem(OPEN.game, (), 0, (REMARK,), REMARK)


def saved(review=REVIEW, *, rows_up=True, **options):
    labels = Labels.of(review.game.start.shape, rows_up=rows_up)
    page = review_page(Record(review.game), review, labels=labels, **options)
    return lambda path: path.write_text(page, encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "moves", "loser"),
    [
        ("gomoku", "h8 i9 i8 g8 j8 h7 k8 a1 l8", Mark.O),
        ("renju", "h8 i9 i8 g8 j8 h7 k8 a1 l8", Mark.O),
        ("connect4", "4 4 3 3 5 2 6", Mark.O),
    ],
)
def test_a_newcomer_finds_the_losing_move_and_steps_through_the_better_line(
    tab, visit, ticking_clock, nodes_take_time, shape, moves, loser
):
    game = Game.parse(moves, shape=Shape.parse(shape))
    review, width = postmortem(game, seconds=1), game.start.shape.width
    remark = review.turning_point
    assert (remark.mark, len(remark.better_line) > 1) == (loser, True)
    before = game.moves[: remark.number - 1]
    for size in {"width": 1280, "height": 720}, {"width": 390, "height": 664}:
        tab.set_viewport_size(size)
        page = visit(saved(review))
        assert f"at move {remark.number}: {loser} " in page.inner_text("#now")
        for part in "#board", "#now", "#better":
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        assert numbered_cells(page, width) == (*before, remark.move)
        for key in ["Tab"] * 5 + ["Enter"]:  # past the four buttons that step
            page.keyboard.press(key)
        line = (remark.better, *remark.better_line)
        for count in range(1, len(line) + 1):
            assert numbered_cells(page, width) == before + line[:count]
            page.keyboard.press("ArrowRight")
        expect(page.locator("#better:focus")).to_be_in_viewport()
        page.keyboard.press("Escape")
        assert numbered_cells(page, width) == (*before, remark.move)


def test_each_line_is_stepped_through_like_the_game(visit):
    page = visit(saved())
    for key, cells, counter in (
        ("Escape", (113, 129), "Move 2 of 3"),
        ("p", (113, 129, 1), "Punishing line 1 of 3"),
        ("End", (113, 129, 1, 17, 3), "Punishing line 3 of 3"),
        ("B", (113, 2), "Better line 1 of 3"),
        ("Home", (113,), "Better line 0 of 3"),
        ("Escape", (113, 129), "Move 2 of 3"),
        ("ArrowRight", (113, 129, 145), "Move 3 of 3"),
        ("b", (113, 129, 145), "Move 3 of 3"),
    ):
        page.keyboard.press(key)
        assert (numbered_cells(page, 15), page.inner_text("#counter")) == (cells, counter), key
    for target in ".remark", "#better", ".move >> nth=1":
        page.click(target)
    assert texts(page, ".move") == ["2. b15", "3. d15", "4. e15"]
    assert (numbered_cells(page, 15), texts(page, "#now .badge")) == ((113, 2, 4), ["opinion"])
    page.click("#punishing")
    assert texts(page, "#now .badge") == ["proved"]
    page.click("#resume")
    assert texts(page, ".move") == ["1. h8", "2. i7?", "3. j6"]


def test_a_line_has_its_own_forbidden_points_and_winning_line(visit):
    game = Game.parse("f8 a1 g8 c1 h6 e1 a15", shape=Shape.parse("renju"))
    remark = Remark(7, Mark.X, game.moves[-1], 98, None, None, better_line=(7,))
    page = visit(saved(Postmortem(game, (), 0, (remark,), remark)))
    for key, count in ("b", 0), ("End", 1), ("Escape", 0):
        page.keyboard.press(key)
        assert page.locator("#board .forbidden").count() == count
    page = visit(replay(WON, postmortems=[postmortem(WON.game)]))
    for key, count in ("p", 0), ("End", 1), ("b", 0), ("End", 0):
        page.keyboard.press(key)
        assert page.locator("#board .winning").count() == count


def test_a_saved_game_keeps_its_number_and_its_command(visit):
    command = ["tttcli", "analyze", "Zo\u00eb's games (2).sgf", "--game", "11"]
    page = visit(saved(number=11, command=command))
    assert page.inner_text("h1") == "Review of game 11"
    assert shlex.split(page.input_value("#command")) == [*command, "--at", "2"]
    page.click("#better")
    page.click("#next")
    assert shlex.split(page.input_value("#command")) == [
        *command,
        "--at",
        "1",
        "--moves",
        "b15,d15",
    ]
    assert page.url.endswith("#game=11&move=2")
    page = visit(saved(command=["tttcli", "analyze", "--moves", "h8,i7,j6"]))
    page.click("#better")
    assert page.input_value("#command") == "tttcli analyze --shape 15x15:5 --moves h8,b15"


def test_a_name_that_a_shell_could_act_on_is_left_out_of_the_command(tmp_path):
    path = tmp_path / "page.html"
    for name in "$(a)", "`a`", 'a"b', "%a%", "a!", "a\nb", "a\\", "a\u201db", "a;b":
        saved(command=["tttcli", "analyze", f"mine{name}"])(path)
        assert "mine" not in path.read_text(encoding="utf-8"), name


@pytest.mark.parametrize(
    ("game", "rows_up"),
    [
        (WON.game, True),
        (OPEN.game, True),
        (OPEN.game, False),
        (Game(Board(GOMOKU).play(1), [2, 30]), True),
        (Game.parse("4 4 5", shape=Shape.parse("connect4")), True),
    ],
)
def test_the_command_analyses_the_position_on_view(visit, game, rows_up):
    page = visit(saved(Postmortem(game, (), 0, (), None), rows_up=rows_up))
    page.click("#back")
    _, *words = shlex.split(page.input_value("#command"))
    result = tttcli(*words, "--seconds", 0.01, "--json")
    assert f'"{game.boards[-2]}"' in result.stdout
