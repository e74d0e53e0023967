"""One submission's marks."""

import attrs

from tttcore._base.pickling import PublicName
from tttcore._exact.grade_result import Grade
from tttcore._exact.verify import Verdict


@attrs.frozen
class Row:
    """What was found about the submission called `name`.

    `grade` and `verdict` are None if a fault, or the size of the board, kept them from being
    found. `problems` has a line of text for each fault, and for each of the file's other functions
    that is wrong.
    """

    name: str
    grade: Grade | None = None
    verdict: Verdict | None = None
    problems: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        """The verdict in two or three words, as the reports give it."""
        if self.verdict is None:
            return "not graded"
        if not self.verdict.unbeatable:
            return "can be beaten"
        return "never loses" if self.verdict.samples is None else "no loss found"

    def __reduce__(self) -> tuple[object, ...]:
        return PublicName("tttcore:Gradebook._Row"), attrs.astuple(self, recurse=False)
