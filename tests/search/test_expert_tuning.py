"""The scripts that fit the expert's weights still work with its search."""

import subprocess
import sys

import pytest
from helpers import ROOT

from tttcore._search.expert import weights


def output_of(script, *arguments):
    command = [sys.executable, ROOT / "tests" / "tuning" / script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.slow
def test_a_few_games_give_weights_of_the_right_form_and_sense(tmp_path):
    games = tmp_path / "games.jsonl"
    games.write_text(output_of("self_play.py", 12, 100, 1))
    fitted = {}
    exec(output_of("fit_weights.py", games), fitted)
    assert len(fitted["STARTS"]) == len(weights.STARTS)
    assert len(fitted["MOVERS_PATTERNS"]) == len(weights.MOVERS_PATTERNS)
    assert list(fitted["CELLS"]) == list(weights.CELLS)
    assert fitted["CELLS"]["Tw"][2] > fitted["CELLS"]["w"][2] > 0
