"""Tables and source code under each rule."""

import runpy

import pytest

from tttcore import Board, Mark, Rule, Shape, Strategy
from tttcore.export import PolicyTable, TableError

LAST = Strategy.exact(lambda board: [board.legal_moves[-1]], name="last", rules=Rule)


@pytest.mark.parametrize("text", ["3x3:misere", "3x3:gravity", "4x2:3:exact", "5x1:5:renju"])
def test_a_table_keeps_its_rule(tmp_path, text):
    board = Board(Shape.parse(text))
    table = PolicyTable.build(LAST, shape=board.shape, mark=Mark.X)
    for name in ("t.json", "t.yaml", "t.py", "t.c"):
        table.save(tmp_path / name)
        assert str(board.shape) in (tmp_path / name).read_text()
    assert PolicyTable.load(tmp_path / "t.json") == PolicyTable.load(tmp_path / "t.yaml") == table
    move = runpy.run_path(str(tmp_path / "t.py"))["move"]
    assert table.as_strategy().choose(board) == move(0) == board.legal_moves[-1]
    with pytest.raises(TableError, match=f"Piet .*{board.shape.rule}"):
        table.save(tmp_path / "t.png")
