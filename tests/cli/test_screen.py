"""`tttcli play --tui`, driven by Textual's pilot."""

import asyncio
import functools
import threading

import pytest
from helpers import tttcli, write_plugin

from tttcli._app import App
from tttcli._lookup import PluginOptions
from tttcli._play.screen import app as screen_app
from tttcli._play.screen import board_view
from tttcli._play.screen.app import ScreenApp
from tttcli._play.screen.board_view import BoardView
from tttcli._play.series import Series
from tttcli._play.setup import GameSetup, PlayOptions
from tttcore import Board, Game, Mark, Outcome, Shape, records
from tttcore._model.labels import Labels


def in_a_loop(test):
    @functools.wraps(test)
    def run(*arguments, **keywords):
        asyncio.run(test(*arguments, **keywords))

    return run


def screen(size=(80, 24), plugins=(), shape=None, **given):
    app = App(PluginOptions(installed=False, extra=tuple(map(str, plugins))))
    defaults = {"odds": False, "tui": True, "seed": 1, "shape": shape and Shape.parse(shape)}
    options = PlayOptions(**defaults | given)
    screen = ScreenApp(app.lookup, options, GameSetup(app, options), Series(print))
    return screen.run_test(size=size)


def lines(pilot):
    return [strip.text for strip in pilot.app.screen._compositor.render_strips()]


async def see(pilot, text):
    """Wait until the screen shows `text`, and return its place."""
    for _ in range(1000):
        for y, line in enumerate(lines(pilot)):
            if text in line:
                return line.index(text), y
        await asyncio.sleep(0.02)
    pytest.fail(f"{text!r} is not in\n" + "\n".join(lines(pilot)))


async def click(pilot, text):
    await pilot.click(offset=await see(pilot, text))


async def move_down_to(pilot, text):
    """Press Down until the focused list highlights the entry with `text`."""
    menu = pilot.app.focused
    for _ in menu.options:
        if text in str(menu.highlighted_option.prompt):
            return
        await pilot.press("down")
    pytest.fail(f"{text!r} is not in the list {menu.id}")


def drawn(board, *arguments):
    return tuple(line.text for line in board_view.draw(board, Labels.of(board.shape), *arguments))


def moves(pilot):
    return pilot.app.series.match.game.moves


@pytest.mark.slow
@in_a_loop
async def test_a_game_and_its_review_by_mouse_alone():
    async with screen() as pilot:
        await click(pilot, "another person")
        await click(pilot, "Play ")
        await see(pilot, "Game 1")
        places = [await see(pilot, f"    {cell}    ") for cell in (1, 2, 5, 3, 9)]
        for x, y in places:
            await pilot.click(offset=(x + 4, y))
        await see(pilot, "X wins! Winning line: 1-5-9")
        await see(pilot, "X 1, O 0, draws 0")
        await click(pilot, "O 2?")
        await see(pilot, "Move 2: O at 2 turned a draw into a loss; 5 was better")
        await click(pilot, "Back")
        await see(pilot, "Move 1: X at 1.")
        assert pilot.app.screen.query_one(BoardView).game.moves == (1,)
        await click(pilot, "New")
        await see(pilot, "Game 2")


@pytest.mark.slow
@in_a_loop
async def test_the_start_screen_by_keys_and_then_gravity():
    async with screen() as pilot:
        await move_down_to(pilot, "Connect Four")
        await pilot.press("right", "right")
        await move_down_to(pilot, "O, second")
        await pilot.press("enter")
        await see(pilot, "X played")
        await see(pilot, "Connect Four on 7x6")
        setup = pilot.app.series.setup
        assert setup.players == {Mark.X: "expert:level=2", Mark.O: "human"}
        assert (setup.shape, setup.estimator.name) == (Shape.parse("connect4"), "expert")


@pytest.mark.slow
@in_a_loop
async def test_other_games_have_a_board_and_a_rule():
    async with screen() as pilot:
        for text in "Other", "5x5", "misere", "Level 4":
            await move_down_to(pilot, text)
            await pilot.press("right")
        await pilot.press("enter")
        await see(pilot, "Misère on 5x5, 4 in a row")
        assert pilot.app.series.setup.players[Mark.O] == "expert:level=4"


@in_a_loop
async def test_a_key_that_can_mean_one_move_plays_at_once():
    async with screen(x="human", shape="connect4") as pilot:
        await pilot.press("4", "enter", "5")  # the Enter is only a habit
        assert pilot.app.series.match.game.notation == "45"
    async with screen(x="human", shape="gomoku") as pilot:
        await pilot.press(*"h8h1")
        assert pilot.app.series.match.game.notation == "h8"
        await pilot.press(*"2a1", "enter")
        assert pilot.app.series.match.game.notation == "h8 h4 a15"


@in_a_loop
async def test_the_help_is_framed_and_fits():
    async with screen(x="human") as pilot:
        await pilot.press("question_mark")
        await see(pilot, "│  Click a cell, or reach it")
        await see(pilot, "│  Press a key or click to go back.")


@in_a_loop
async def test_rows_count_up_on_the_screen():
    async with screen(x="human", shape="gomoku", odds=False) as pilot:
        await pilot.press(*"h10")
        _, y = await see(pilot, ">X)")
        assert (lines(pilot)[y].split()[0], moves(pilot)) == ("10", (83,))
        await see(pilot, "X played h10.")


@pytest.fixture
def studied(monkeypatch):
    """Runs `analyze --tui`, and returns its screen for the pilot."""
    screens = []
    monkeypatch.setattr(screen_app, "_check_terminal", lambda _: None)
    monkeypatch.setattr(screen_app, "_run", lambda _, one: screens.append(one))

    def study(*arguments):
        assert tttcli("analyze", *arguments, "--tui").exit_code == 0
        return screens.pop().run_test(size=(80, 24))

    return study


@pytest.mark.slow
@in_a_loop
async def test_two_other_moves_are_tried_at_a_saved_games_turning_point(tmp_path, studied):
    path, lost = tmp_path / "games.jsonl", Game(moves=[1, 5, 9, 3, 7, 4, 8])
    records.save([records.Record(lost, "unbeatable", "Ann")], path)
    before = path.read_bytes()
    async with studied(path) as pilot:
        for cell, reply in (2, 8), (4, 6):
            await see(pilot, "Lost at move 4: O at 3 turned a draw into a loss")
            await see(pilot, "Type or click another move for O.")
            await see(pilot, "O Ann")
            await pilot.press(str(cell))
            await see(pilot, f"X played {reply}.")
            assert moves(pilot) == (1, 5, 9, cell, reply)
            await see(pilot, "esc Saved game")
            await pilot.press("escape")
        await pilot.press("ctrl+t")
        await see(pilot, "1. For O, proved draw")
        await pilot.press(*["right"] * 4)
        await see(pilot, "X wins! Winning line: 7-8-9")
    assert {one: one.read_bytes() for one in tmp_path.iterdir()} == {path: before}


@pytest.mark.slow
@in_a_loop
async def test_an_unfinished_game_of_strangers_is_studied_too(tmp_path, studied):
    path = tmp_path / "club.sgf"
    path.write_text("(;GM[4]SZ[15]RU[Renju]PB[Me]PW[Rival];B[hh];W[hg];B[ig])")
    async with studied(path, "--at", 2, "--seconds", 0.1) as pilot:
        await see(pilot, "Move 2: O at h9")
        await pilot.press("right")
        await see(pilot, "The game is unfinished.")
        await pilot.press(*"g9")
        await see(pilot, "O played g9.")
        assert moves(pilot) == (113, 98, 99, 97)


@pytest.mark.slow
@in_a_loop
async def test_exploring_a_finished_game_leaves_it_as_it_was_saved(tmp_path):
    path = tmp_path / "games.jsonl"
    async with screen(x="human", moves="1,5,9,3,7,4", save=path) as pilot:
        await pilot.press("8")
        await see(pilot, "Lost at move 4")
        await see(pilot, "from there.")  # the end of a remark that needs two lines
        await pilot.press("2", *["left"] * 4, "ctrl+t")
        await see(pilot, "1. For O, proved draw: 2 8 7")
        await pilot.press("2")
        await see(pilot, "Game 2")
        await pilot.press("3", "8", "ctrl+u")
        await see(pilot, "Game 3")
        assert moves(pilot) == (1, 5, 9, 2, 3)
    assert [one.game.notation for one in records.load(path)] == [
        "1,5,9,3,7,4,8",
        "1,5,9,2,3,8",
        "1,5,9,2,3",
    ]


@pytest.mark.slow
@in_a_loop
async def test_a_move_under_gravity_is_a_column():
    async with screen(x="human", shape="connect4", moves="11111") as pilot:
        await pilot.press("a", "enter", "1", "enter")
        await see(pilot, "Not allowed: column 1 is full.")
        await pilot.press("right", "up", "enter")
        x, y = await see(pilot, "7     │")
        await pilot.click(offset=(x, y + 1))
        assert moves(pilot)[5:] == (1, 37, 42)


@pytest.mark.slow
@in_a_loop
async def test_typed_cells_are_never_commands_and_resizing_loses_nothing():
    async with screen(x="human", shape="25x25") as pilot:
        await see(pilot, "needs a terminal of 80x30")
        await pilot.resize_terminal(80, 30)
        for point in ("H8", "n3", "u7", "q25"):
            await pilot.press(*point, "enter")
        await see(pilot, "25 ")
        await pilot.click(offset=(52, (await see(pilot, "25  ·"))[1]))
        points = [Shape.parse("25x25").point(cell) for cell in moves(pilot)]
        assert points == ["h18", "n23", "u19", "q1", "y1"]  # Python counts rows from the top


@in_a_loop
async def test_renju_marks_a_forbidden_point_and_says_why():
    async with screen(x="human", shape="renju", moves="g8 a1 f8 a3 h7 a5 h6 a15") as pilot:
        await see(pilot, "15 (O)")
        await pilot.press("down")
        await see(pilot, "X  X  + ")
        await pilot.press("up", "enter")
        await see(pilot, "two threes")
        assert len(moves(pilot)) == 8


@pytest.mark.slow
@in_a_loop
async def test_hint_undo_resign_and_swap_are_saved(tmp_path):
    path = tmp_path / "games.jsonl"
    async with screen(o="unbeatable", moves="1,5,2,3", save=path) as pilot:
        await pilot.press("ctrl+t")
        await see(pilot, "Hint: play 7.")
        await pilot.press("enter")
        await see(pilot, "O played 4.")
        await pilot.press("ctrl+u", "ctrl+r")
        assert (moves(pilot), pilot.app.series.outcome) == ((1, 5, 2, 3), None)
        await pilot.press("ctrl+r", "ctrl+s")
        await see(pilot, "X played 7.")
    first, second = records.load(path)
    assert (first.outcome, first.ending, second.x) == (Outcome.O_WINS, "resigned", "unbeatable")


@in_a_loop
async def test_a_stale_move_is_dropped_and_no_strategy_is_asked_twice_at_once(
    tmp_path, monkeypatch
):
    asked, release = [], threading.Event()
    monkeypatch.setattr(pytest, "shared", (asked, release), raising=False)
    body = """import pytest
def slow(board):
    pytest.shared[0].append(board)
    pytest.shared[1].wait(30)
    return board.legal_moves[:1]
bot = Strategy.exact(slow, name="slow")"""
    async with screen(o=str(write_plugin(tmp_path, body))) as pilot:
        await pilot.press("1", "enter", "2", "enter")
        await see(pilot, "It is bot's turn.")
        await pilot.press("ctrl+u", "9", "enter")
        assert len(asked) == 1
        release.set()
        await see(pilot, "O played")
        assert moves(pilot) == (9, 1)


@in_a_loop
async def test_the_odds_show_a_proof_in_words():
    async with screen(x="human", o="human", estimator="expert", odds=True) as pilot:
        x, y = await see(pilot, "With perfect play:")
        assert lines(pilot)[y + 1][x:].startswith("draw")
        assert "%" not in "".join(lines(pilot))


@in_a_loop
async def test_plugins_that_raise_get_a_message_that_stays_text(tmp_path):
    fail = "def fail(board): raise ValueError('[/b]\\x1b')\n"
    bot = write_plugin(tmp_path, fail + "bot = Strategy.exact(fail, name='bad')")
    odds = write_plugin(tmp_path, fail + "bot = Estimator.exact(fail, name='worse')", "odds.py")
    async with screen((160, 24), [odds], o=str(bot), estimator="worse", odds=True) as pilot:
        await see(pilot, "X 58.5%")
        await pilot.press("enter")
        await see(pilot, "[/b]\\x1b")
        await see(pilot, "failed")
        await pilot.press("ctrl+u", "ctrl+o")
        assert moves(pilot) == ()
        assert "Odds in" not in "".join(lines(pilot))


@pytest.mark.parametrize("shape", ["3x3", "5x5", "connect4", "12x3:3:gravity", "11x12", "1x3:3"])
def test_at_every_scale_a_mark_is_drawn_where_its_cell_is_clicked(shape):
    empty = Board(Shape.parse(shape))
    cell = empty.legal_moves[-1]
    for scale in board_view.scales(empty.shape):
        before, after = (drawn(board, scale, {}) for board in (empty, empty.play(cell)))
        assert {(len(line), len(after)) for line in after} == {scale.size}
        width, height = scale.size
        changed = [
            (x, y) for x in range(width) for y in range(height) if before[y][x] != after[y][x]
        ]
        assert {scale.cell_at(x, y) for x, y in changed} == {cell}


def test_highlights_differ_without_colour():
    kinds = board_view.LAST, board_view.WINNING, board_view.HINT, board_view.CURSOR
    for scale in board_view.scales(Shape()):
        pictures = {drawn(Board(), scale, one) for one in [{}, *({5: k} for k in kinds)]}
        assert len(pictures) == 5


@in_a_loop
async def test_the_menu_keeps_an_opponent_from_a_file_and_the_game(tmp_path):
    (tmp_path / "bot.py").write_text("def move(board): return board.legal_moves[0]")
    async with screen(o=f"{tmp_path / 'bot.py'}:move", shape="renju") as pilot:
        await pilot.press("ctrl+e")
        await see(pilot, "Opponent")
        assert "15x15, 5" not in "".join(lines(pilot))
        await pilot.press("enter")
        await see(pilot, "Game 2")
        series = pilot.app.series
        assert (series.tally.names[Mark.O], series.setup.shape) == (
            "bot-move",
            Shape.parse("renju"),
        )
