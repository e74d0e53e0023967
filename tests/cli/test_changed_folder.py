"""Typed paths keep their meaning when a plugin calls `os.chdir`."""

import pytest
from helpers import tttcli, write_plugin


@pytest.mark.parametrize("when", ["on import", "in a move"])
@pytest.mark.parametrize(
    ("command", "written"),
    [
        (
            "tournament bot.py two.py --openings book.txt --save g.jsonl --csv s.csv",
            "g.jsonl s.csv",
        ),
        ("export bot.py -o t.json", "t.json"),
        ("play --x bot.py --o two.py --save g.jsonl", "g.jsonl"),
        ("--plugin bot.py analyze old.sgf --svg a.svg --html a.html", "a.svg a.html"),
    ],
)
@pytest.mark.slow
def test_files_are_read_and_written_where_the_command_was_given(
    command, written, when, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (away := tmp_path / "away").mkdir()
    (tmp_path / "book.txt").write_text("5\n")
    tttcli("play", "--x", "human", "--save", "old.sgf", typed="1\nq\n")
    leave = f"os.chdir({str(away)!r})"
    top, move = (leave, "None") if when == "on import" else ("", leave)
    body = f"bot = Strategy.exact(lambda b: {move} or b.legal_moves[:1], name='bot')"
    for name in "bot.py", "two.py":
        write_plugin(tmp_path, f"import os\n{top}\n{body}", name)

    result = tttcli(*command.split(), typed="n\n")

    assert result.exit_code == 0, result.output
    assert all((tmp_path / name).stat().st_size for name in written.split())
    assert not list(away.iterdir())
