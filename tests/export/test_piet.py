import contextlib
import io
import subprocess
import sys
from unittest import mock

import attrs
import pytest
import strict_piet
from helpers import ROOT, STRATEGIES
from PIL import Image

from tttcore import Board, Mark, Shape
from tttcore.export import PolicyTable, TableError

PERFECT = PolicyTable.build(STRATEGIES["unbeatable"])
WHO, ASK = "Who starts (1 you, 2 me)?\n", "Move (1-9, 0 quits)?\n"


def under_repiet(table, folder, codel_size=1):
    """A function from the numbers typed to what the picture prints."""
    table.save(folder / "game.png", codel_size=codel_size)
    command = ["repiet", "game.png", "-O", "1", "-o", "game.py", "--codel_size", str(codel_size)]
    subprocess.run([sys.executable, "-m", *command], cwd=folder, check=True)
    program = compile((folder / "game.py").read_text(), "game.py", "exec")

    def run(numbers):
        typed = io.StringIO("".join(f"{number}\n" for number in numbers))
        with mock.patch("sys.stdin", typed), contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(program, {"__name__": "__main__"})
        assert not typed.read()
        return printed.getvalue()

    return run


def shown(board):
    return "".join(" ".join(board.labels[start : start + 3]) + "\n" for start in (0, 3, 6))


def every_game(table, computer, board=None):
    """What the human types, what must be printed, and the outcome."""
    board = board or Board()
    if board.is_over:
        yield [], f"{shown(board)}{str(board.outcome).replace('draw', 'Draw')}\n", board.outcome
    elif board.turn is computer:
        move = table.moves[board.base3]
        for typed, printed, outcome in every_game(table, computer, board.play(move)):
            yield typed, f"My move: {move}\n{printed}", outcome
    else:
        for move in board.legal_moves:
            for typed, printed, outcome in every_game(table, computer, board.play(move)):
                yield [move, *typed], shown(board) + ASK + printed, outcome


@pytest.fixture(scope="module")
def picture(tmp_path_factory):
    path = tmp_path_factory.mktemp("piet") / "game.png"
    PERFECT.save(path)
    with Image.open(path) as image:
        return image.copy()


@pytest.mark.parametrize(("choice", "computer"), [(1, Mark.O), (2, Mark.X)])
@pytest.mark.slow
def test_every_possible_game_against_unbeatable(tmp_path, choice, computer):
    run, winners = under_repiet(PERFECT, tmp_path), set()
    for typed, printed, outcome in every_game(PERFECT, computer):
        assert run([choice, *typed]) == WHO + printed
        winners.add(outcome.winner)
    assert winners == {computer, None}


@pytest.mark.parametrize("computer", Mark)
@pytest.mark.slow
def test_a_one_sided_enlarged_easy_can_be_beaten(tmp_path, computer):
    table = PolicyTable.build(STRATEGIES["easy"], mark=computer)
    typed, printed, _ = next(
        g for g in every_game(table, computer) if g[2].winner is computer.opponent
    )
    assert under_repiet(table, tmp_path, codel_size=2)(typed) == printed
    assert printed.endswith(f"{computer.opponent} wins\n")


def test_the_size_of_the_picture(picture):
    assert picture.mode == "RGB"
    assert picture.width * picture.height <= 25_000
    assert max(picture.size) <= 2 * min(picture.size)


@pytest.mark.parametrize(("choice", "computer"), [(1, Mark.O), (2, Mark.X)])
@pytest.mark.slow
def test_it_uses_only_what_interpreters_agree_on(picture, choice, computer):
    by_outcome = {game[2]: game for game in every_game(PERFECT, computer)}
    for typed, printed, _ in by_outcome.values():
        assert strict_piet.run(picture, [choice, *typed]) == WHO + printed


@pytest.mark.slow
def test_bad_numbers_are_asked_again(picture):
    wrong = [1, 5, 10, -1, 2**31 - 1, 1 - 2**31]
    printed = strict_piet.run(picture, [3, -1, 2**31 - 1, 1 - 2**31, 1, 1, *wrong, 0])
    turns = f"{shown(Board())}{ASK}My move: 5\n{shown(Board.from_moves([1, 5]))}{ASK}"
    assert printed == WHO * 5 + turns + f"Illegal move\n{ASK}" * len(wrong)


@pytest.mark.parametrize("typed", [[], [1], [2], [1, 1, 2], [2, 5, 5]])
@pytest.mark.slow
def test_the_end_of_input_quits_as_0_does(picture, typed):
    printed = strict_piet.run(picture, typed)
    assert printed == strict_piet.run(picture, [*typed, 0])
    assert printed.endswith(ASK if typed else WHO)


def test_the_readme_shows_todays_picture(picture):
    with Image.open(ROOT / "docs" / "unbeatable.png") as shipped:
        assert shipped.resize(picture.size, Image.Resampling.NEAREST).tobytes() == picture.tobytes()


@pytest.mark.parametrize(
    ("table", "codel_size", "cause"),
    [
        (attrs.evolve(PERFECT, moves={0: 1}), 1, "no entry"),
        (PolicyTable.build(STRATEGIES["hard"], shape=Shape(2, 2, 2)), 1, "3x3:3 only"),
        (PERFECT, 0, "from 1 to 20"),
        (PERFECT, 21, "from 1 to 20"),
    ],
)
def test_what_cannot_be_drawn(tmp_path, table, codel_size, cause):
    with pytest.raises(TableError, match=cause):
        table.save(tmp_path / "game.png", codel_size=codel_size)
