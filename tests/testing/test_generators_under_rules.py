"""The generators and contract checks under the other rules."""

import pytest
from hypothesis import given, settings

from tttcore import Outcome, Rule, Shape, Strategy, testing


def drawn(strategy, count):
    found = []
    settings(max_examples=count, derandomize=True, deadline=None)(
        given(strategy)(lambda one: found.append(one))
    )()
    return found


def test_shapes_have_only_the_rules_asked_for():
    assert {shape.rule for shape in drawn(testing.shapes(), 30)} == {Rule.FREESTYLE}
    assert {shape.rule for shape in drawn(testing.shapes(rules=Rule), 100)} == set(Rule)
    with pytest.raises(ValueError, match="RENJU"):
        testing.shapes(max_side=4, rules=[Rule.RENJU])


@pytest.mark.parametrize("shape", ["3x3:misere", "5x4:3:exact", "connect4", "6x6:renju"])
@pytest.mark.slow
def test_finished_games_reach_every_outcome(shape):
    boards = drawn(testing.boards(shape=Shape.parse(shape), over=True), 100)
    assert {board.outcome for board in boards} == set(Outcome)


@pytest.mark.parametrize("over", [True, False])
def test_over_holds_under_every_rule(over):
    boards = drawn(testing.boards(shape=testing.shapes(rules=Rule), over=over), 60)
    assert {board.is_over for board in boards} == {over}


@pytest.mark.parametrize("rule", list(Rule)[1:])
def test_each_claimed_rule_is_checked(rule):
    def move(board, context):
        is_late = board.cells.count(None) < len(board.cells) - 4
        return 0 if is_late and board.shape.rule is rule else board.legal_moves[0]

    with pytest.raises(AssertionError, match=str(rule)):
        testing.check_strategy(Strategy.sampled(move, name="bot", rules=Rule))
    testing.check_strategy(
        Strategy.exact(lambda board: board.legal_moves, name="any", rules=[rule])
    )


def free_cells(board):
    return [cell for cell in range(1, len(board.cells) + 1) if board.at(cell) is None]


def has_a_forbidden_cell(board):
    return len(board.legal_moves) < len(free_cells(board))


def lines_one_short(board):
    """The free cells that would fill a line with the mover's marks."""
    gaps = ([c for c in line if board.at(c) is not board.turn] for line in board.shape.lines)
    return {gap[0] for gap in gaps if len(gap) == 1} & set(board.legal_moves)


def has_a_line_that_does_not_win(board):
    outcomes = (board.play(cell).outcome for cell in lines_one_short(board))
    return any(outcome is None or outcome.winner is not board.turn for outcome in outcomes)


@pytest.mark.parametrize(
    ("shape", "is_special"),
    [
        ("6x6:renju", has_a_forbidden_cell),
        ("connect4", has_a_forbidden_cell),
        ("6x6:4:exact", has_a_line_that_does_not_win),
        ("4x4:3:misere", has_a_line_that_does_not_win),
    ],
)
@pytest.mark.slow
def test_boards_often_show_what_is_special_about_their_rule(shape, is_special):
    boards = drawn(testing.boards(shape=Shape.parse(shape), over=False), 60)
    assert sum(map(is_special, boards)) >= len(boards) / 4


@pytest.mark.parametrize("rules", [[Rule.RENJU], [Rule.FREESTYLE, Rule.RENJU]])
def test_a_renju_strategy_that_offers_every_free_cell_breaks_the_contract(rules):
    with pytest.raises(AssertionError, match="renju"):
        testing.check_strategy(Strategy.exact(free_cells, name="any", rules=rules))
