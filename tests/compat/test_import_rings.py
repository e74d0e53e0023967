"""No source files import each other in a ring, even inside functions or under TYPE_CHECKING."""

import graphlib

import grimp
import pytest


def test_no_files_import_each_other_in_a_ring():
    graph = grimp.build_graph("tttcore", "tttcli", cache_dir=None)
    importers = {name: graph.find_modules_that_directly_import(name) for name in graph.modules}
    try:
        graphlib.TopologicalSorter(importers).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(error.args[1]), pytrace=False)
