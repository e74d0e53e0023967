"""No command replaces a file of another kind, nor loses what it read."""

from pathlib import Path

import pytest
from helpers import STRATEGIES, tttcli
from sample_records import OPEN, WON

from tttcli._render.text import table
from tttcore import Mark, Registry, records, tournament
from tttcore.export import PolicyTable, TableError

EXPORT = "export hard --mark x -o"
TOURNAMENT = "tournament hard easy --games 2"
REPLACING = [
    "analyze XXO/OX./O.. --svg a.svg",
    "analyze --moves 1,4,2,5,3 --html a.html",
    *(f"{EXPORT} a.{ending}" for ending in ("yaml", "json", "py", "c", "png")),
    *(f"convert in.sgf -o a.{ending}" for ending in ("jsonl", "sgf", "psq", "html")),
    f"{TOURNAMENT} --csv a.csv",
    f"{TOURNAMENT} --html a.html",
    "grade unbeatable --mark x --csv a.csv",
    "grade unbeatable --mark x --html a.html",
]
FOREIGN = {
    ".svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="4"/></svg>',
    ".html": "<!DOCTYPE html><title>Replay</title><p>My page",
    ".yaml": "shape: round\nmoves: 3\n",
    ".json": '{"theme": "dark", "moves": 3}',
    ".jsonl": '{"prompt": "hello"}\n',
    ".py": "def move(board):\n    return 5\n",
    ".csv": "name,id\nAnn,1\n",
}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records.save(WON, "in.sgf")


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def assert_refused(command, cause=""):
    before = contents()
    result = tttcli(*command.split())
    assert (result.exit_code, contents()) == (2, before)
    assert cause in result.stderr


@pytest.mark.parametrize(
    "command", [*REPLACING, f"{TOURNAMENT} --save a.jsonl", "play --save a.sgf"]
)
def test_somebodys_own_file_is_kept(command):
    path = Path(command.split()[-1])
    path.write_text(FOREIGN.get(path.suffix, "my own work"))
    assert_refused(command, path.name)


@pytest.mark.parametrize("command", REPLACING)
def test_a_command_replaces_an_empty_file_and_its_own_output(command):
    path = Path(command.split()[-1])
    path.touch()
    assert [tttcli(*command.split()).exit_code for _ in range(2)] == [0, 0]
    assert path.read_bytes()


def test_a_picture_does_not_replace_games():
    records.save(WON, "games.jsonl")
    assert_refused("analyze --svg games.jsonl", "must end in .svg")
    Path("games.jsonl").rename("games")
    assert_refused("analyze --svg games", "another kind of file")


def test_a_replay_does_not_replace_a_report():
    tttcli(*f"{TOURNAMENT} --html a.html".split())
    assert_refused("convert in.sgf -o a.html", "another kind of file")
    assert_refused("analyze in.sgf --html a.html", "another kind of file")


@pytest.mark.parametrize("player", ["t.yaml", "./t.yaml"])
def test_an_export_does_not_cut_its_input(player):
    tttcli("export", "unbeatable", "-o", "t.yaml")
    assert_refused(f"export {player} -o t.yaml --mark x", "the command's input")


@pytest.mark.parametrize("name", ["a.jsonl", "a.html", "a.json", "a.py"])
def test_the_library_keeps_somebodys_own_file(name):
    path = Path(name)
    path.write_text(FOREIGN[path.suffix])
    if path.suffix in (".jsonl", ".html"):
        with pytest.raises((records.RecordError, FileExistsError), match=name):
            records.save(WON, path)
    else:
        policy = PolicyTable.build(Registry.builtin().strategies["hard"], mark=Mark.X)
        with pytest.raises(TableError, match="another kind of file"):
            policy.save(path)
    assert path.read_text() == FOREIGN[path.suffix]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_our_files_are_known_after_an_editor_saved_them(encoding):
    tttcli(*f"{EXPORT} a.py".split())
    records.save(WON, "a.jsonl")
    for path in Path("a.py"), Path("a.jsonl"):
        path.write_text(path.read_text(), encoding, newline="\r\n")
    assert tttcli(*f"{EXPORT} a.py".split()).exit_code == 0
    records.save(OPEN, "a.jsonl")
    assert records.load("a.jsonl") == [OPEN]


@pytest.mark.parametrize("name", ["陈", "e\u0301e", "👩\u200d💻", "\x1b[31m陈\x1b[0m"])
def test_a_name_takes_its_width_on_the_screen(name):
    assert table([[name, "1"], ["abc", "2"]], "lr") == f"  {name}   1\n  abc  2"


def test_a_csv_with_an_added_column_is_kept(tmp_path):
    path = tmp_path / "standings.csv"
    for _ in range(2):
        tttcli("tournament", "hard", "medium", "--csv", path)
    assert not list(tmp_path.glob("*.bak"))
    path.write_text(edited := path.read_text().replace("forfeits", "forfeits,comment"))
    tttcli("tournament", "hard", "medium", "--csv", path)
    assert (tmp_path / "standings.csv.1.bak").read_text() == edited


def test_variations_are_kept_when_a_file_is_saved_over_itself(tmp_path):
    path = tmp_path / "study.sgf"
    path.write_text(text := "(;GM[4]SZ[15];B[hh](;W[aa])(;W[bb]))")
    records.save(records.load(path), path)
    assert (tmp_path / "study.sgf.1.bak").read_text() == text


def test_a_computed_tournament_does_not_empty_a_file_of_games(tmp_path):
    players, path = [STRATEGIES["hard"], STRATEGIES["easy"]], tmp_path / "games.jsonl"
    tournament(players, games=1).save(path)
    with pytest.raises(ValueError, match="no games to save"):
        tournament(players).save(path)
    assert len(records.load(path)) == 4
