"""test_docs runs the tutorial. This keeps its excerpts those of the script."""

import textwrap

import manual
from helpers import ROOT


def test_the_tutorial_quotes_its_script():
    script = (ROOT / "docs/examples/self_play/ttt_self_play.py").read_text()
    excerpts = manual.blocks(ROOT / "docs/guides/self-play.md", "python")
    assert excerpts
    for excerpt in excerpts:
        assert excerpt in script or textwrap.indent(excerpt, "    ") in script
