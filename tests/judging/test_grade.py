import copy
import functools
import json
import pickle
import random
from fractions import Fraction
from unittest import mock

import pytest
from helpers import STRATEGIES, UNFINISHED, late_positions, tttcli, write_plugin
from hypothesis import given, settings
from hypothesis import strategies as st

import tttcore
from tttcore import Board, Mark, NotExactError, Outcome, PluginError, Shape, Strategy
from tttcore._judging import grade as grading
from tttcore._judging import walk
from tttcore._players.faults import Fault
from tttcore._players.strategy import connect
from tttcore.export import PolicyTable

FIRST_FREE = Strategy.exact(lambda board: board.legal_moves[:1], name="first-free")


@functools.cache
def graded(name):
    return tttcore.grade(STRATEGIES[name])


def arbitrary(seed, weight):
    def weights(board):
        rng = random.Random(f"{seed} {board}")
        chosen = rng.sample(board.legal_moves, rng.randint(1, len(board.legal_moves)))
        return {move: weight(rng) for move in chosen}

    return Strategy.exact(functools.cache(weights), name="arbitrary")


def by_definition(strategy, mark, start, number=Fraction):
    """Exploitability, and each position's chance of a wrong move, by plain recursion."""

    @functools.cache
    def score(board, is_perfect):
        if board.is_over:
            return {mark: 1, None: 0}.get(board.outcome.winner, -1)
        if is_perfect or board.turn is not mark:
            best = max if board.turn is mark else min
            return best(score(board.play(move), is_perfect) for move in board.legal_moves)
        chances = strategy.distribution(board).items()
        return sum(number(chance) * score(board.play(move), False) for move, chance in chances)

    wrong = {
        board: sum(
            number(chance)
            for move, chance in strategy.distribution(board).items()
            if score(board.play(move), True) < score(board, True)
        )
        for board in tttcore.positions(start)
        if board.turn is mark and not board.is_over
    }
    return score(start, True) - score(start, False), wrong


@pytest.mark.parametrize(
    ("name", "exploitability", "share"),
    [
        ("medium", "116101/120960", "137551/237300"),
        ("hard", "1/2", "21413/22600"),
        ("rulebook", "0", "2237/2260"),
        ("unbeatable", "0", "1"),
    ],
)
def test_known_answers(name, exploitability, share):
    result = graded(name)
    assert (str(result.exploitability), str(result.optimal_share)) == (exploitability, share)
    assert bool(result.mistakes) == (share != "1")


@settings(max_examples=40)
@given(late_positions(most_free=6), st.integers(0, 99), st.sampled_from(Mark))
def test_each_side_agrees_with_the_definitions(start, seed, mark):
    strategy = arbitrary(seed, lambda rng: rng.randint(1, 9))
    result = tttcore.grade(strategy, mark=mark, start=start)
    exploitability, wrong = by_definition(strategy, mark, start)
    assert result.exploitability == exploitability
    assert result.optimal_share == 1 - Fraction(sum(wrong.values()), len(wrong) or 1)
    assert {one.board: one.chance for one in result.mistakes} == {
        board: float(chance) for board, chance in wrong.items() if chance
    }
    assert list(result.sides) == [mark]
    assert result.sides[mark].outcome is tttcore.solve(start).outcome
    for one in result.mistakes:
        values = tttcore.analyze(one.board)
        assert values[one.better].outcome is one.before is tttcore.solve(one.board).outcome
        assert values[one.move].outcome is one.after is not one.before
        assert one.move in strategy.distribution(one.board)


@settings(max_examples=40)
@given(late_positions(most_free=7), st.integers(0, 99), st.sampled_from(Mark))
@pytest.mark.slow
def test_exploitability_is_the_same_when_positions_are_solved_one_by_one(start, seed, mark):
    strategy = arbitrary(seed, lambda rng: rng.randint(1, 9))

    def never_every_move(start, moves, **options):
        if moves is walk.every_move:
            raise tttcore.SearchLimitError
        return walk.walk(start, moves, **options)

    with mock.patch("tttcore._judging.grade.walk", never_every_move):
        result = tttcore.grade(strategy, mark=mark, start=start)
    assert result.exploitability == by_definition(strategy, mark, start)[0]
    assert result.optimal_share is None


@pytest.mark.parametrize("strategy", [FIRST_FREE, arbitrary(2, lambda rng: rng.randint(1, 9))])
def test_a_cost_rests_on_the_likeliest_line_against_an_opponent_who_takes_wins(strategy):
    reach = {}

    def follow(board, chance):
        reach[board] = max(chance, reach.get(board, 0))
        if board.turn is Mark.O and not board.is_over:
            for move, share in strategy.distribution(board).items():
                follow(board.play(move), chance * float(share))
        elif not tttcore.tactics.winning_moves(board, Mark.X):
            for move in board.legal_moves:
                follow(board.play(move), chance)

    follow(Board(), 1)
    for one in tttcore.grade(strategy, mark=Mark.O).mistakes:
        least = reach.get(one.board, 0) * one.chance  # each wrong move drops 1 or 2
        most = least * (2 if one.before is Outcome.O_WINS else 1)
        assert least * 0.999 <= one.cost <= most * 1.001


def test_a_side_that_is_lost_anyway_cannot_be_exploited():
    sides = tttcore.grade(FIRST_FREE, start=Board(Shape(3, 3, 2))).sides
    assert (sides[Mark.O].outcome, sides[Mark.O].exploitability) == (Outcome.X_WINS, 0)


def test_a_finished_start_leaves_nothing_to_get_wrong():
    result = tttcore.grade(FIRST_FREE, start=Board.parse("XXX/OO./..."))
    assert (result.exploitability, result.optimal_share, result.mistakes) == (0, 1, ())


def test_the_cost_of_a_mistake():
    costs = {str(one.board): one for one in graded("medium").mistakes}
    corner = costs["X../.../..."]
    assert (corner.number, corner.better, corner.chance, corner.cost) == (2, 5, 7 / 8, 7 / 8)
    # X opened on either cell, 1 in 9, and then took the other, 1 in 7.
    late = costs["XX./OO./..."]
    assert (late.better, late.after, late.chance) == (3, Outcome.O_WINS, 4 / 5)
    assert late.cost == pytest.approx(1 / 9 * 1 / 7 * (1 + 2 + 2 + 2) / 5)


def test_what_an_opponent_can_bring_about_comes_first():
    mistakes = graded("hard").mistakes
    assert [one.cost for one in mistakes] == sorted((one.cost for one in mistakes), reverse=True)
    assert mistakes[0].cost > 0 == mistakes[-1].cost
    ones = [one for one in tttcore.grade(FIRST_FREE).mistakes if one.cost == 1]
    order = [(one.after is Outcome.DRAW, one.number) for one in ones]
    assert order == sorted(order)
    assert len({is_draw for is_draw, _ in order}) == 2


def test_the_better_move_is_the_soonest_win():
    for one in graded("medium").mistakes:
        wins = tttcore.tactics.winning_moves(one.board, one.board.turn)
        assert not wins or one.better in wins


def test_float_weights_give_short_fractions_that_are_close():
    strategy = arbitrary(1, lambda rng: rng.random() ** 20)
    result = tttcore.grade(strategy, mark=Mark.O)
    exploitability, wrong = by_definition(strategy, Mark.O, Board(), float)
    assert result.exploitability == pytest.approx(exploitability, abs=1e-12)
    assert result.optimal_share == pytest.approx(1 - sum(wrong.values()) / len(wrong), abs=1e-12)
    assert len(str(result.optimal_share)) < 50


def test_a_long_fraction_is_shown_as_a_decimal():
    strategy = arbitrary(1, lambda rng: rng.random())
    result = tttcore.grade(strategy, start=Board.parse("X../.O./..."))
    assert result.exploitability.denominator > 10**30
    for one in (result, *result.sides.values()):
        assert f"optimal_share=<about {float(one.optimal_share)}>" in repr(one)
        assert len(repr(one)) < 160
    assert "exploitability=Fraction(1, 2)" in repr(graded("hard"))


def test_rounding_never_makes_a_strategy_look_perfect():
    def nearly_perfect(board):
        best = STRATEGIES["unbeatable"].distribution(board)
        slip = Fraction(1, 10**4400 + board.base3)
        return {move: 1 if move in best else slip for move in board.legal_moves}

    start = Board.parse("X../.O./..X")
    result = tttcore.grade(Strategy.exact(nearly_perfect, name="nearly"), start=start)
    assert 0 < result.exploitability < 1e-12
    assert 0 < 1 - result.optimal_share < 1e-12
    assert len(str(result.exploitability) + str(result.optimal_share)) < 200


@pytest.mark.slow
def test_nor_does_the_mean_of_two_long_fractions():
    slips = {Board.parse("X../.../..."): 3**5000, Board.parse("O../X../..."): 7**3000}

    def nearly_perfect(board):
        best = STRATEGIES["unbeatable"].distribution(board)
        if board not in slips:
            return best
        return {move: slips[board] if move in best else 1 for move in board.legal_moves}

    result = tttcore.grade(Strategy.exact(nearly_perfect, name="nearly"))
    assert all(0 < side.exploitability < 1e-300 for side in result.sides.values())
    assert 1e-300 < result.exploitability < 1e-12


def test_a_table_has_an_exploitability_but_no_share():
    result = tttcore.grade(PolicyTable.build(FIRST_FREE).as_strategy())
    whole = tttcore.grade(FIRST_FREE)
    assert (result.exploitability, result.optimal_share) == (whole.exploitability, None)
    assert result.mistakes[0] == whole.mistakes[0]


def test_a_table_of_every_position_has_a_share():
    moves = {board.base3: min(STRATEGIES["unbeatable"].distribution(board)) for board in UNFINISHED}
    table = PolicyTable(shape=Shape(), strategy="all", marks=list(Mark), moves=moves)
    assert tttcore.grade(table.as_strategy()).optimal_share == 1


@pytest.mark.parametrize("mark", Mark)
def test_a_table_of_one_side_is_graded_on_that_side(mark):
    strategy = PolicyTable.build(STRATEGIES["rulebook"], mark=mark).as_strategy()
    result = tttcore.grade(strategy)
    assert (list(result.sides), result.exploitability) == ([mark], 0)
    with pytest.raises(PluginError, match="plays only"):
        tttcore.grade(strategy, mark=mark.opponent)


def test_a_table_that_lacks_a_position_that_it_meets_fails():
    table = PolicyTable(shape=Shape(), strategy="short", marks=[Mark.X], moves={0: 5})
    with pytest.raises(PluginError, match="no entry"):
        tttcore.grade(table.as_strategy())


def test_a_failure_counts_even_where_no_game_leads():
    def moves(board):
        if board == Board.parse("..O/.../..X"):
            raise KeyError("the table has no entry for this position")
        return board.legal_moves[:1]

    with pytest.raises(PluginError, match="KeyError"):
        tttcore.grade(Strategy.exact(moves, name="gappy"))


def test_hidden_randomness_is_caught():
    rng = random.Random(0)
    liar = Strategy.exact(lambda board: [rng.choice(board.legal_moves)], name="liar")
    with pytest.raises(PluginError, match="declared exact"):
        tttcore.grade(liar, start=Board.parse("XO./.../..."))


@pytest.mark.parametrize("answer", [{1: 0.5, 2: 0.25}, [1, 2]])
def test_so_is_an_answer_that_is_changed_in_place(answer):
    kept = answer.copy()
    answers = walk.AnswerCache(connect(Strategy.exact(lambda _: kept, name="shifty"), Shape()))
    answers(Board())
    kept[1] = 3
    with pytest.raises(Fault, match="declared exact"):
        answers.check()


def test_the_same_chances_may_be_put_another_way_and_are_all_asked_for_again():
    forms = [{1: 0.1, 2: 0.3}, {1: 0.1, 2: 0.3}, {2: 3, 1: 1, 3: 0}, {1: 0.1, 2: 0.3000001}]
    answer = mock.Mock(side_effect=forms)
    answers = walk.AnswerCache(
        connect(Strategy.exact(lambda _: answer(), name="reworded"), Shape())
    )
    assert answers(Board()) == {1: 1, 2: 3}
    with pytest.raises(Fault, match="declared exact"):
        answers.check(at_least=10)
    assert answer.call_count == 4


def test_bad_arguments():
    with pytest.raises(NotExactError, match="export"):
        tttcore.grade(STRATEGIES["mcts"])
    with pytest.raises(TypeError, match="a Strategy"):
        tttcore.grade("hard")
    with pytest.raises(TypeError, match=r"Mark\.X"):
        tttcore.grade(FIRST_FREE, mark="x")
    with pytest.raises(tttcore.InvalidBoardError, match="does not support"):
        tttcore.grade(STRATEGIES["rulebook"], start=Board(Shape(4, 4, 4)))


@pytest.mark.parametrize("strategy", [FIRST_FREE, STRATEGIES["hard"]], ids=str)
def test_too_many_positions_cost_only_the_share(strategy, monkeypatch):
    start = Board.parse("X.../..../..O.:3")
    whole = tttcore.grade(strategy, start=start)
    monkeypatch.setattr(walk, "MAX_POSITIONS", 5000)
    result = tttcore.grade(strategy, start=start)
    assert whole.optimal_share is not None
    assert (result.exploitability, result.optimal_share) == (whole.exploitability, None)
    costs = {one.board: one.cost for one in whole.mistakes}
    assert all(one.cost == costs[one.board] for one in result.mistakes)


@pytest.mark.slow
def test_a_certain_loss_ends_the_walk_as_it_does_in_verify():
    result = tttcore.grade(FIRST_FREE, mark=Mark.O, start=Board(Shape(5, 5, 3)))
    assert (result.exploitability, result.sides[Mark.O].outcome) == (0, Outcome.X_WINS)
    with pytest.raises(tttcore.SearchLimitError, match="past the limit"):
        tttcore.grade(FIRST_FREE, start=Board(Shape(15, 15, 5)))


def test_too_little_time_costs_only_the_share(monkeypatch):
    monkeypatch.setattr(grading, "MAX_SECONDS", 0)
    assert tttcore.grade(FIRST_FREE, start=Board(Shape(3, 2, 3))).optimal_share is None
    assert tttcore.grade(FIRST_FREE, start=Board.parse("XO./.../...")).optimal_share is not None


def test_a_grade_is_a_value():
    result = graded("hard")
    pickled = pickle.dumps(result)
    assert {result, pickle.loads(pickled), copy.copy(result)} == {result}
    assert b"tttcore._" not in pickled
    with pytest.raises(AttributeError):
        result.exploitability = 0
    with pytest.raises(TypeError):
        result.sides[Mark.X] = None


def test_the_command_prints_the_grades_json():
    [row] = json.loads(tttcli("grade", "hard", "--json").stdout)["rows"]
    printed = row["grade"]
    assert (row["name"], printed) == ("hard", tttcore.as_json(graded("hard")))
    assert list(printed) == [
        *("exploitability", "optimal_share", "sides", "mistake_count", "mistakes", "samples")
    ]
    assert [(side["mark"], side["positions"]) for side in printed["sides"]] == [
        ("X", 2423),
        ("O", 2097),
    ]
    assert len(printed["mistakes"]) == 100 < printed["mistake_count"]
    assert list(printed["mistakes"][0]) == [
        *("number", "mark", "board", "move", "better", "before", "after", "chance", "cost")
    ]


def test_the_command_draws_three_different_mistakes():
    result = tttcli("grade", "medium", "--mark", "o")
    assert (result.exit_code, "As X" in result.stdout, "Both" in result.stdout) == (0, False, False)
    shown = [line.split()[1] for line in result.stdout.splitlines() if line.startswith("   On ")]
    assert len({Board.parse(text).canonical() for text in shown}) == 3
    assert "On X../.../... it goes wrong 87.5% of the time" in result.stdout
    assert "1. O at 2 turns a draw into a loss; 5 is better." in result.stdout
    assert " X | 2 | 3" in result.stdout


def test_the_command_says_when_the_positions_are_too_many(monkeypatch):
    monkeypatch.setattr(walk, "MAX_POSITIONS", 3000)
    assert "and there are too many." in tttcli("grade", "rulebook", "--mark", "x").stdout


@pytest.mark.parametrize(
    ("weights", "shown"),
    [
        ("{1: 1, 2: 1e-9}", "just under 1"),
        ("{1: 1}", "1"),
        ("{1: 1e-9, 2: 1}", "1e-09"),
        ("{1: Fraction(1, 10**400), 2: 1}", "just over 0"),
    ],
)
def test_the_command_never_rounds_to_a_whole_exploitability(weights, shown, tmp_path):
    source = f"""from fractions import Fraction
bot = Strategy.exact(lambda board: board.legal_moves if board.base3 else {weights}, name="bot")"""
    arguments = "grade", "bot", "--shape", "3x1:2", "--mark", "x"
    printed = tttcli("--plugin", write_plugin(tmp_path, source), *arguments).stdout
    assert f"  As X  {shown}  " in printed


def test_the_command_on_a_table_a_sampled_strategy_and_a_failure(tmp_path):
    table = tmp_path / "x.json"
    PolicyTable.build(STRATEGIES["unbeatable"], mark=Mark.X).save(table)
    printed = tttcli("grade", table).stdout
    assert ("unknown" in printed, "no mistake" in printed, "As O" in printed) == (True, True, False)
    assert "every position, and the table lacks some." in printed
    refused = tttcli("grade", "mcts")
    assert (refused.exit_code, "tttcli export" in refused.stderr) == (2, True)
    plugin = write_plugin(tmp_path, "bot = Strategy.exact(lambda board: [0], name='bot')")
    assert tttcli("--plugin", plugin, "grade", "bot").exit_code == 1
