"""What the releases wrote or printed. The files in the folders here never change.

Beside each pickle in results/, and each file of games in records/, are its `fields` as its release
saw them. Each file in json/ holds a command's arguments and its output. Each file in tournaments/
is the first half of a `--save` file, and beside most is what the whole tournament printed.
"""

import json
import pickle
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs
import pytest
from helpers import STRATEGIES, tttcli

from tttcore import Board, Mark, Shape, records
from tttcore.export import PolicyTable

HERE = Path(__file__).parent
PLAYERS = ["first_cell.py", "medium:skill=0.5", "--games", "4", "--seed", "1", "--json"]


def stored(pattern):
    paths = sorted(HERE.glob(pattern))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def fields(value):
    """Every public field, at any depth."""
    if attrs.has(type(value)) and not isinstance(value, Board):
        names = [one.name for one in attrs.fields(type(value)) if not one.name.startswith("_")]
        kind = type(value).__name__.replace("GradebookRow", "Row")  # it was private then
        return {"class": kind} | {n: fields(getattr(value, n)) for n in names}
    if isinstance(value, Mapping):
        return [[fields(key), fields(one)] for key, one in value.items()]
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [fields(one) for one in value]
    return repr(value)


def comparable(today, released):
    """`today` without new keys. A float's last digits may vary with the system or a sum's order."""
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: comparable(today[key], released[key]) for key in released}
    if isinstance(today, list) and isinstance(released, list):
        return [comparable(*pair) for pair in zip(today, released, strict=True)]
    return pytest.approx(today, rel=1e-9) if isinstance(today, float) else today


def assert_keeps(today, released):
    assert comparable(today, released) == released


@stored("results/*.pickle")
def test_a_pickled_result_loads_whole(path):
    value = pickle.loads(path.read_bytes())
    released = json.loads(path.with_suffix(".json").read_bytes())
    if path.stem == "postmortem-with-gaps":  # as the changelog says, an unknown score is None
        released["scores"][:8] = ["None"] * 8
    assert_keeps(fields(value), released)
    assert_keeps(fields(pickle.loads(pickle.dumps(value))), released)


def test_the_gaps_of_a_pickled_review_become_none():
    stored = (HERE / "results/postmortem-with-gaps.pickle").read_bytes()
    assert b"_gaps" in stored
    assert pickle.loads(stored).scores == (None,) * 8 + (1, 1)


@stored("records/*.json")
def test_saved_games_load_whole(path):
    assert_keeps(fields(records.load(path.with_suffix(""))), json.loads(path.read_bytes()))


@stored("tables/6e808b8.*")
def test_a_saved_table_loads_whole(path):
    shape = Shape.parse("3x3:gravity")
    assert PolicyTable.load(path) == PolicyTable.build(STRATEGIES["hard"], shape=shape, mark=Mark.O)


def test_a_tournament_of_built_ins_is_resumed(tmp_path):
    path = Path(shutil.copy(HERE / "tournaments/built-ins.jsonl", tmp_path))
    before, half = path.read_bytes(), records.load(path)
    command = "tournament expert expert:level=2 perfect --shape 4x3:3 --games 2 --resume --save"

    result = tttcli(*command.split(), path)

    assert result.exit_code == 0, result.output
    assert path.read_bytes().startswith(before)
    assert len(records.load(path)) == 2 * len(half)


@stored("json/*.json")
def test_json_keeps_every_key_and_value(path):
    released = json.loads(path.read_bytes())
    result = tttcli(*released["arguments"])
    today, output = json.loads(result.stdout), released["output"]
    if path.stem == "grade":  # as the changelog says, one player's grade is now in a row
        [row] = today["rows"]
        today = {"strategy": row["name"], "shape": output["shape"], **row["grade"]}
    if path.stem == "plugins":  # there may be more built-ins
        [expert] = [one for one in output["strategies"] if one["name"] == "expert"]
        expert["options"]["nodes"] = None  # as the changelog says
        for kind in "strategies", "estimators":
            names = {one["name"] for one in output[kind]}
            today[kind] = [one for one in today[kind] if one["name"] in names]
    assert result.exit_code == released["status"]
    assert_keeps(today, output)


@pytest.mark.parametrize(("name", "options"), [("plain", []), ("refereed", ["--seconds", "30"])])
def test_a_half_finished_tournament_is_resumed(name, options, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "tournaments", tmp_path / "copy"))
    path = Path(f"{name}.jsonl")
    before, half = path.read_bytes(), records.load(path)

    result = tttcli("tournament", *PLAYERS, *options, "--save", path, "--resume")

    assert result.exit_code == 0, result.output
    assert path.read_bytes().startswith(before)
    assert len(records.load(path)) == 2 * len(half)
    assert_keeps(json.loads(result.stdout), json.loads(path.with_suffix(".json").read_bytes()))


@pytest.mark.parametrize(
    ("name", "options"), [("two-files", []), ("two-files-refereed", ["--seconds", "30"])]
)
def test_a_half_finished_comparison_of_files_is_resumed(name, options, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "tournaments", tmp_path / "copy"))
    path = Path(f"{name}.jsonl")
    before, released = path.read_bytes(), json.loads(path.with_suffix(".json").read_bytes())
    command = "compare v1/bot.py:choose:skip=1 first_cell.py --shape 4x4:3 --games 8 --json"

    result = tttcli(*command.split(), *options, "--save", path, "--resume")

    assert result.exit_code == released["status"], result.output
    assert path.read_bytes().startswith(before)
    assert len(records.load(path)) == 8
    assert_keeps(json.loads(result.stdout), released["output"])


def test_a_player_without_an_opponent_stays_in_the_standings(tmp_path):
    pickle.loads((HERE / "results/lone-tournament.pickle").read_bytes()).save(tmp_path / "s.csv")
    assert (tmp_path / "s.csv").read_text().splitlines()[1].startswith(",hard,")
