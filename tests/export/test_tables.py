"""PolicyTable: freezing, the saved forms, and source code."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import attrs
import pytest
import yaml
from helpers import STRATEGIES

import tttcore
from tttcore import Board, Mark, PluginError, Shape
from tttcore.export import PolicyTable, TableError

SAVED = Path(__file__).parents[1] / "compat/tables"
PERFECT = PolicyTable.build(STRATEGIES["unbeatable"])
YAML = (SAVED / "version-1.yaml").read_text()
JSON = (SAVED / "version-1.json").read_text()


@pytest.fixture
def load(tmp_path):
    def load(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return PolicyTable.load(tmp_path / name)

    return load


def test_version_1_files_still_load():
    assert PolicyTable.load(SAVED / "version-1.yaml") == PERFECT
    assert PolicyTable.load(SAVED / "version-1.json") == PolicyTable.build(
        STRATEGIES["rulebook"], mark=Mark.X
    )


@pytest.mark.parametrize("name", ["t.yaml", "t.yml", "t.json", "T.YAML", "T.JSON"])
def test_a_saved_table_is_the_same_table_and_is_proved(tmp_path, name):
    PERFECT.save(tmp_path / name)
    loaded = PolicyTable.load(tmp_path / name)
    assert loaded == PERFECT
    assert tttcore.verify(loaded.as_strategy()).unbeatable


@pytest.mark.parametrize("name", ["no", "123", "null"])
def test_a_name_that_yaml_could_misread(tmp_path, name):
    attrs.evolve(PERFECT, strategy=name).save(tmp_path / "t.yaml")
    assert PolicyTable.load(tmp_path / "t.yaml").strategy == name
    assert yaml.safe_load((tmp_path / "t.yaml").read_text())["strategy"] == name


@pytest.mark.parametrize(("name", "seed"), [("hard", None), ("hard", 3), ("mcts", None)])
def test_a_table_holds_exactly_the_positions_it_can_meet(name, seed):
    table, met = PolicyTable.build(STRATEGIES[name], seed=seed), set()

    def visit(board, mark):
        if board.turn is mark and not board.is_over:
            met.add(board.base3)
            visit(board.play(table.moves[board.base3]), mark)
        else:
            for move in board.legal_moves:
                visit(board.play(move), mark)

    for mark in Mark:
        visit(Board(), mark)
        one_sided = PolicyTable.build(STRATEGIES[name], mark=mark, seed=seed)
        assert one_sided.moves.items() <= table.moves.items()
    assert set(table.moves) == met


def test_the_lowest_cell_or_the_seed_picks():
    hard = STRATEGIES["hard"]
    lowest, first, second = (PolicyTable.build(hard, seed=seed) for seed in (None, 1, 2))
    assert all(
        move == min(hard.distribution(Board.from_base3(n))) for n, move in lowest.moves.items()
    )
    assert all(move in hard.distribution(Board.from_base3(n)) for n, move in first.moves.items())
    assert lowest != first != second


@pytest.mark.parametrize(
    ("name", "text"), [("t.yaml", YAML), ("t.json", JSON)], ids=["yaml", "json"]
)
def test_a_table_as_editors_save_it(load, name, text):
    clean, data = load(name, text), yaml.safe_load(text)
    reordered = dict(reversed(data.items())) | {"moves": dict(reversed(data["moves"].items()))}
    remark = "# café\n" if name == "t.yaml" else "// café\n/* a\nb */"
    for variant in (
        text.encode("utf-8-sig"),
        text.encode("utf-16"),
        text.encode("utf-16-be"),
        text.replace("\n", "\r\n"),
        text.replace("\n", "\r"),
        text.replace("\n", "  \n\n").rstrip(),
        (remark + text + remark).encode("cp1252"),
        (remark + text).replace("\n", "\r"),
        json.dumps(reordered),
        json.dumps(data | {"strategy": f" {data['strategy'].upper()} "}),
        yaml.safe_dump(data) if name == "t.yaml" else json.dumps(data, indent="\t"),
    ):
        assert load(name, variant) == clean


@pytest.mark.parametrize(
    ("name", "text"), [("t.yaml", YAML), ("t.json", JSON)], ids=["yaml", "json"]
)
def test_a_file_cut_anywhere_is_refused(load, name, text):
    for end in [
        *range(300),
        *range(300, len(text) - 40, 97),
        *range(len(text) - 40, len(text) - 1),
    ]:
        with pytest.raises(TableError, match=name):
            load(name, text[:end])


BAD_FILES = [
    ("t.yaml", YAML.replace("version: 1", "version: 2\nnovelty: 1"), "version 2, which is newer"),
    ("t.yaml", YAML.replace("  2: 5,", "  2: 5, '2': 5,"), "key '2' is repeated"),
    ("t.yaml", YAML.replace("  2: 5,", "  2: 5, 002: 5,"), "key 2 is repeated"),
    ("t.json", JSON.replace('"0": 5,', '"0": 5, "0": 1,'), "key '0' is repeated"),
    ("t.yaml", YAML.replace("  2: 5,", "  1: 5,"), "entry 1: unreachable"),
    ("t.yaml", YAML.replace("  2: 5,", "  2: 9,"), "entry 2: cell 9 is already taken"),
    ("t.yaml", YAML.replace("  2: 5,", "  2: 10,"), "entry 2: 10 is not a cell"),
    ("t.yaml", YAML.replace("  2: 5,", "  2: true,"), "entry 2: the move must be a whole"),
    ("t.json", JSON.replace('"0": 5,', '"0": 5.0,'), "entry 0: the move must be a whole"),
    ("t.json", JSON.replace('"0": 5,', '"2": 5,'), "entry 2: O is to move"),
    ("t.yaml", YAML.replace("3x3:3", "huge"), "not a shape"),
    ("t.yaml", YAML.replace("[X, O]", "[]"), "marks is empty"),
    ("t.yaml", YAML.replace("[X, O]", "[[X]]"), "marks must be"),
    ("t.yaml", YAML.replace("unbeatable", '"a\\nimport os"'), "cannot be a name"),
    ("t.yaml", YAML + "mvoes: 1", "'mvoes' is not one of"),
    ("t.yaml", YAML + "---\n" + YAML, "more than one"),
    ("t.yaml", "a: &a [1]\nb: *a", "aliases"),
    ("t.yaml", "!!python/object/apply:os.getcwd []", "tags"),
    ("t.yaml", "[" * 100_000, "nest"),
    ("t.yaml", "[" * 20 + "]" * 20, "nested too deeply"),
    ("t.json", "[" * 100_000, "nested too deeply"),
    ("t.json", "/*" * 100_000, "truncated"),
    ("t.yaml", b"\x89PNG\r\n\x1a\n\x01", "not text"),
    ("t.json", " " * (16 * 2**20 + 1), "16 MiB"),
    ("t.txt", YAML, "ends in one of"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BAD_FILES, ids=[c[2] for c in BAD_FILES])
def test_a_refusal_names_the_file_and_the_cause(load, name, content, cause):
    with pytest.raises(TableError, match=f"{name}: .*{cause}"):
        load(name, content)


def test_a_table_never_makes_up_a_move():
    as_x = PolicyTable.load(SAVED / "version-1.json").as_strategy()
    with pytest.raises(PluginError, match="plays only X, not O"):
        as_x.choose(Board().play(1))
    with pytest.raises(PluginError, match="no entry"):
        as_x.choose(Board.from_moves([2, 1]))


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "t.json"
    PERFECT.save(path)
    precious = path.read_text() + "// precious"
    path.write_text(precious)
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(TableError, match=r"t\.json: No space"):
        PERFECT.save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == (precious, [path])


@pytest.mark.parametrize(("module", "name"), [("yaml", "t.yaml"), ("PIL", "t.png")])
def test_a_missing_extra_says_how_to_install_it(tmp_path, monkeypatch, module, name):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(TableError, match=r'pip install "\.\[export\]"'):
        PERFECT.save(tmp_path / name)


SOURCE_TABLES = [
    PERFECT,
    PolicyTable.build(STRATEGIES["hard"], shape=Shape(6, 6, 2)),
    PolicyTable.build(STRATEGIES["hard"], shape=Shape(1, 1, 1), mark=Mark.O),
]


@pytest.mark.parametrize("table", SOURCE_TABLES)
def test_the_python_function_on_every_entry(tmp_path, table):
    table.save(tmp_path / "t.py")
    namespace = {"__builtins__": {}}
    exec((tmp_path / "t.py").read_text(), namespace)
    assert {number: namespace["move"](number) for number in table.moves} == table.moves
    assert namespace["move"](1) == 0


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.parametrize("table", SOURCE_TABLES)
def test_the_c_function_on_every_entry(tmp_path, table):
    table.save(tmp_path / "t.c")
    (tmp_path / "main.c").write_text(
        "#include <stdio.h>\nint move(long long);\nint main(void) { long long n;\n"
        'while (scanf("%lld", &n) == 1) printf("%d ", move(n));\nreturn 0; }\n'
    )
    build = ["cc", "-Wall", "-Wextra", "-Werror", "-std=c99", "t.c", "main.c", "-o", "t"]
    subprocess.run(build, cwd=tmp_path, check=True)
    asked = " ".join(map(str, [*table.moves, 1, -1]))
    answers = subprocess.check_output(tmp_path / "t", input=asked, text=True)
    assert [int(word) for word in answers.split()] == [*table.moves.values(), 0, 0]


def test_c_refuses_positions_that_would_overflow(tmp_path):
    with pytest.raises(TableError, match="39 cells"):
        PolicyTable.build(STRATEGIES["medium"], shape=Shape(8, 5, 1)).save(tmp_path / "t.c")


def test_the_heaviest_move_is_kept_and_the_lowest_among_equals():
    def weights(board):
        perfect = STRATEGIES["unbeatable"].distribution(board)
        return {move: 1 if move in perfect else 1e-9 for move in board.legal_moves}

    soft = tttcore.Strategy.exact(weights, name="unbeatable")
    assert PolicyTable.build(soft) == PolicyTable.build(STRATEGIES["unbeatable"])


@pytest.mark.parametrize("name", ["1e3", "0o7", "09", "no", "null"])
def test_a_name_that_yaml_could_misread_is_quoted(tmp_path, name):
    table = PolicyTable(shape=Shape(), strategy=name, marks=[Mark.X], moves={0: 5})
    table.save(tmp_path / "t.yaml")
    assert f"strategy: '{name}'\n" in (tmp_path / "t.yaml").read_text()
    assert PolicyTable.load(tmp_path / "t.yaml") == table


@pytest.mark.parametrize("value", ["!%c0%80 1", "!<%ed%a0%80> 1", '"\\UFFFFFFFF"', '"\\ud800"'])
@pytest.mark.parametrize("in_c", [True, False])
def test_a_bad_escape_is_a_table_error(tmp_path, monkeypatch, value, in_c):
    if not in_c:
        monkeypatch.delattr("yaml.CSafeLoader", raising=False)
    (tmp_path / "t.yaml").write_text(f"version: {value}")
    with pytest.raises(TableError, match=r"t\.yaml"):
        PolicyTable.load(tmp_path / "t.yaml")
