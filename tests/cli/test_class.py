"""`tttcli grade --class`, and the reading of a class's download."""

import csv
import io
import json
import unicodedata
import zipfile
from pathlib import Path

import manual
import pytest
from helpers import ROOT, tttcli

from tttcore._judging import submissions as reading

RIGHT = manual.blocks(ROOT / "docs/guides/marking.md", "python")[0]


def zipped(contents):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in contents.items():
            archive.writestr(name, text)
    return data.getvalue()


# Each student's files, and then the text of the file to mark or a word of the problem.
STUDENTS = {
    "Ann Lee": ({"tictactoe.py": "a", "runner.py": "r"}, "a"),
    "bob": ({"TicTacToe.py": "b"}, "b"),
    unicodedata.normalize("NFD", "José"): ({"mine.py": "c"}, "c"),
    "李伟": ({"tictactoe.py": "d"}, "d"),
    "प्रिया": ({"tictactoe.py": "e"}, "e"),
    "o_neil": ({"tictactoe.py": "f"}, "f"),
    "notebook": ({"tictactoe.ipynb": "{}", "runner.py": "r"}, "only a notebook"),
    "essay": ({"essay.pdf": "%"}, "no Python file was found beside essay.pdf"),
    "two": (
        {"work.zip": zipped({"a/tictactoe.py": "1", "a/tictactoe (1).py": "2"})},
        "2 files could",
    ),
    "broken": ({"work.zip": "PK"}, "cannot be opened as a zip"),
    "mac": ({"w.zip": zipped({"p/tictactoe.py": "g", "__MACOSX/p/tictactoe.py": "x"})}, "g"),
    "env": ({"w.zip": zipped({"h.py": "h", "e/pyvenv.cfg": "", "e/bin/a.py": "x"})}, "h"),
}
LAYOUTS = {
    "folders": lambda name, n, own: f"{name}/project0/{own}",
    "moodle": lambda name, n, own: f"{name}_{n}_assignsubmission_file/{own}",
    "canvas": lambda name, n, own: f"{name}_LATE_{n}_56{len(own)}_{own.replace('.', '-1.')}",
    "a file each": lambda name, n, own: None if own == "runner.py" else name + Path(own).suffix,
}


def read(tmp_path, contents, warn=pytest.fail):
    (path := tmp_path / "class.zip").write_bytes(zipped(contents))
    return reading.submissions(path, "class.zip", "tictactoe.py", tmp_path / "scratch", warn)


@pytest.mark.parametrize("around", ["", "Project 0/"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_twelve_students_get_twelve_rightly_named_rows(tmp_path, layout, around):
    contents = {"__MACOSX/a/._b.py": "", ".DS_Store": ""}
    for number, (name, (own_files, _)) in enumerate(STUDENTS.items(), start=100):
        paths = {LAYOUTS[layout](name, number, own): text for own, text in own_files.items()}
        contents |= {around + path: text for path, text in paths.items() if path}
    found = {one.name: one for one in read(tmp_path, contents)}
    assert len(found) == 12
    for name, (_, wanted) in STUDENTS.items():
        one = found[unicodedata.normalize("NFC", name)]
        assert one.file.read_text() == wanted if len(wanted) == 1 else wanted in one.problem
        assert one.source.startswith(f"class.zip/{around}{name}")


def test_namesakes_empty_folders_and_strays(tmp_path):
    contents = {f"Ann_{n}_assignsubmission_file/a.py": "" for n in (1, 2)}
    contents |= {"Ann_2_assignsubmission_onlinetext/t.html": "", "Bob/.git/x.py": "", "x.csv": ""}
    found = read(tmp_path, contents | {"Cy\\deep\\a.py": ""}, (warnings := []).append)
    rows = [(one.name, bool(one.file)) for one in found]
    assert rows == [("Ann 1", True), ("Ann 2", True), ("Bob", False), ("Cy", True)]
    assert warnings == ["class.zip/x.csv belongs to no student, and was passed over"]


def test_a_class_of_one_keeps_its_student(tmp_path):
    assert [one.name for one in read(tmp_path, {"ann/tictactoe.py": ""})] == ["ann"]


def test_an_archive_stays_within_its_limits_and_its_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_STUDENT_LIMITS", (1, 2))
    contents = {
        "big.zip": zipped({"a.py": "0" * 2**21}),
        "many.zip": zipped(dict.fromkeys("abc", "")),
    }
    contents["out.zip"] = zipped({"../../../../out.py": "", f"{tmp_path.as_posix()}/out.py": ""})
    big, many, _ = read(tmp_path, contents)
    assert all("at most 1 MiB and 2 files" in one.problem for one in (big, many))
    assert sorted(one.name for one in tmp_path.iterdir()) == ["class.zip", "scratch"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--class", "."], "needs --as"),
        (["--class", ".", "--as", "cs50"], "no submission"),
        (["--class", "missing.zip", "--as", "cs50"], "missing.zip"),
        (["--class", __file__, "--as", "cs50"], "cannot be opened as a zip"),
        (["hard", "--puzzles", 5, "--mark", "x"], "no --mark"),
        ([], "PLAYER"),
    ],
)
def test_bad_options(tmp_path, monkeypatch, options, words):
    monkeypatch.chdir(tmp_path)
    result = tttcli("grade", *options)
    assert result.exit_code
    assert words in result.stderr


@pytest.mark.slow
def test_marks_name_each_student_function_and_fault(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blind = RIGHT.replace(', "246"', "").replace(', "036"', "")
    contents = {
        "José_1_2_tictactoe-1.py": "from helpers import *",
        "José_1_3_helpers.py": blind,
        "李伟_4_5_tictactoe.py": RIGHT.replace("return random.choice", "return 1 / 0 or"),
        "प्रिया_6_7_a.ipynb": "",
    }
    Path("c.zip").write_bytes(zipped(contents))
    options = "--mark", "x", "--samples", 2, "--csv", "m.csv", "--html", "m.html"
    result = tttcli("grade", "--class", "c.zip", "--as", "cs50", *options)
    page = Path("m.html").read_text("utf-8")
    table = list(csv.DictReader(Path("m.csv").read_text("utf-8-sig").splitlines()))
    for name, row in zip(("José", "प्रिया", "李伟"), table, strict=True):
        assert row["name"] == name
        assert name in result.stdout
        assert f" of 3: {name}: " in result.stderr
        assert f"<bdi>{name}</bdi>" in page
    jose, priya, wei = table
    assert list(jose)[8:12] == ["problems", "source", "initial_state", "player"]
    assert (jose["source"], jose["player"], priya["player"]) == (
        "c.zip/José_1_2_tictactoe-1.py",
        "ok",
        "",
    )
    assert len(jose["winner"].split(" | ")) == 2
    assert "minimax loses as X in the game (" in jose["minimax"]
    assert wei["minimax"].startswith("minimax([[None, None, None], [None, None, None], [None")
    assert "(tictactoe.py, line" in wei["problems"]
    for words in "3x3, 3 in a row, rule: freestyle, playing only X", "beaten as X", "failed here":
        assert words in page


@pytest.mark.slow
def test_an_adapter_of_ones_own_names_its_file_and_checks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("course.py").write_text(
        """from tttcore import *
def play(module): return Strategy.exact(lambda board: board.legal_moves, name="any")
def signed(module): assert module.__doc__, "it is not signed"
@hookimpl
def ttt_adapters():
    checks = {"signed": signed, "runs": lambda module: module.main()}
    return [Adapter(play, name="mine", checks=checks, file_name="bot.py")]"""
    )
    Path("c.zip").write_bytes(zipped({"a/BOT.py": "'Ann'", "a/b.py": "", "b/b.py": "main = int"}))
    options = "--class", "c.zip", "--as", "mine", "--puzzles", 3, "--json"
    ann, bob = json.loads(tttcli("--plugin", "course.py", "grade", *options).stdout)["rows"]
    assert ann["checks"]["signed"] is None
    assert "BOT.py has no main" in ann["checks"]["runs"]
    assert (bob["checks"], len(bob["quiz"]["answers"])) == (
        {"signed": "it is not signed", "runs": None},
        3,
    )
