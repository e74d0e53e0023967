"""A class's tournament under the students' own names, which a strategy's name cannot hold."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from tttcore import Tournament
from tttcore._base.text import plain
from tttcore._judging.marking import Entry
from tttcore.records import Record


def with_own_names(result: Tournament, students: Sequence[Entry]) -> Tournament:
    """The result with each student's name, and without the paths of the temporary folders."""
    if not students:
        return result
    names = _Names({one.strategy.name: plain(one.name) for one in students})

    def tidy(text: str) -> str:
        for one in students:
            text = text.replace(f"{one.folder}{os.sep}", "")
        return text

    renamed = attrs.evolve(
        result,
        results={(names[x], names[o]): odds for (x, o), odds in result.results.items()},
        ranking=tuple(attrs.evolve(one, name=names[one.name]) for one in result.ranking),
        failures={names[name]: tidy(why) for name, why in result.failures.items()},
        time_factors={names[name]: factor for name, factor in result.time_factors.items()},
        output={names[name]: tidy(text) for name, text in result.output.items()},
        forfeits=tuple(
            attrs.evolve(one, name=names[one.name], reason=tidy(one.reason))
            for one in result.forfeits
        ),
        records=_RenamedRecords(result.records, names),
    )
    object.__setattr__(renamed, "_unscored", tuple(names[one] for one in result._unscored or ()))
    return renamed


class _Names(dict[str, str]):
    def __missing__(self, name: str) -> str:
        """A player who is no student keeps its name."""
        return name


class _RenamedRecords(Sequence[Record]):
    """A class plays too many games to hold, so each is renamed when it is read."""

    def __init__(self, records: Any, names: Mapping[str, str]) -> None:
        self._records, self._names = records, names
        self.store = records.store  # the page numbers its games from this

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, index: Any) -> Any:
        record = self._records[index]
        return attrs.evolve(record, x=self._names[record.x], o=self._names[record.o])
