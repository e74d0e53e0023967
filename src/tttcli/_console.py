"""The terminal: results, warnings, errors, questions, progress, and what players print."""

import contextlib
import io
import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from typing import Any, TextIO, TypeVar

import click

from tttcore._base import limits, streams
from tttcore._base.text import plain

_T = TypeVar("_T")
_LONGEST_ANSWER = 256
_STATUS_LOG_SECONDS = 10
_PROGRESS_DELAY_SECONDS = 0.5
_MOST_PRINTED_LINES = 20
_MOST_PRINTED_CHARACTERS = 4000


class QuitError(Exception):
    """The user typed Q, or the input ended."""


class BadAnswerError(Exception):
    """An answer is refused. The message says why, in one short line."""


class Console:
    """Keeps the real streams, so that it still reaches them when `sys.stdout` is redirected."""

    def __init__(self) -> None:
        self.output, self._err = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()

    def take_over_output(self) -> None:
        """Keep standard output for results, and send whatever else is printed to stderr."""
        shared = self.output
        if _is_standard(shared) and _is_standard(self._err):
            shared.flush()
            private = streams.take_output()
            self.output = os.fdopen(private, "w", encoding=shared.encoding, closefd=False)

    def say(self, text: str = "", *, end: str = "\n") -> None:
        try:
            _write(self.output, text + end)
        except OSError:
            _discard_unwritten(self.output)
            raise

    def json(self, document: object) -> None:
        import json  # here, to keep the first prompt of `play` quick

        self.say(json.dumps(document, indent=2))

    def say_to_stderr(self, text: str) -> None:
        """Show text that is not part of the result."""
        _write(self._err, text + "\n")

    @property
    def is_redirected(self) -> bool:
        return not (self.output.isatty() and self._err.isatty())

    def explain_wait(self, text: str) -> None:
        """Tell a person at a terminal why there is a wait."""
        if self._err.isatty():
            self.say_to_stderr(text)

    def warn(self, message: object) -> None:
        self._labelled_message("Warning:", "yellow", message)

    def error(self, message: object) -> None:
        self._labelled_message("Error:", "red", message)

    def ask(
        self, question: str, inputs: str, interpret: Callable[[str], _T], default: str = ""
    ) -> _T:
        """Repeat the prompt until `interpret` accepts the trimmed, lower-case answer."""
        while True:
            self.say(f"{click.style(question, bold=True)} [{inputs}, Q = quit]: ", end="")
            try:
                return interpret(self._answer(default))
            except BadAnswerError as refusal:
                self.say(str(refusal))

    @contextlib.contextmanager
    def progress(self, label: str) -> Iterator[Callable[[int, int], None]]:
        """Yields `report(done, total)`. A terminal shows a bar if the work takes a while."""
        started = limits.now()
        bar: Any = None

        def report(done: int, total: int) -> None:
            nonlocal bar
            if bar is None and limits.now() - started > _PROGRESS_DELAY_SECONDS:
                bar = click.progressbar(
                    length=total, label=label, file=self._err, hidden=not _obeys_escapes(self._err)
                )
                cleanup.enter_context(bar)
            if bar is not None:
                bar.length = total  # a walk finds more positions as it goes
                bar.finished = False
                bar.update(done - bar.pos)

        with contextlib.ExitStack() as cleanup:
            yield report

    @contextlib.contextmanager
    def status(self) -> Iterator[Callable[[str], None]]:
        """Yields `show(line)`. A terminal rewrites one line; a log gets a line now and then."""
        is_live, log = _obeys_escapes(self._err), limits.Limit(_STATUS_LOG_SECONDS)

        def show(line: str) -> None:
            nonlocal log
            if is_live:
                width = shutil.get_terminal_size().columns - 1
                _write(self._err, f"\r{line[:width]:{width}}\r")
            elif log.is_reached():
                self.say_to_stderr(line)
                log = limits.Limit(_STATUS_LOG_SECONDS)

        try:
            yield show
        finally:
            if is_live:
                show("")

    def _labelled_message(self, label: str, colour: str, message: object) -> None:
        text = f"{label} {plain(str(message))}"
        if self._err.isatty():  # in a pipe the message stays on one line, for grep
            width = shutil.get_terminal_size().columns
            text = textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
        _write(self._err, f"{click.style(label, fg=colour)}{text.removeprefix(label)}\n")

    def _answer(self, default: str) -> str:
        line = _read_line()
        if not (line and sys.stdin.isatty() and self.output.isatty()):
            self.say()  # no terminal has echoed the Enter
        if not line:
            raise QuitError
        if len(line) > _LONGEST_ANSWER:
            raise BadAnswerError("That is too long to be an answer.")
        try:
            answer = line.decode("utf-8-sig").strip().lower() or default
        except UnicodeDecodeError:
            raise BadAnswerError("That is not readable text.") from None
        if answer in ("q", "quit"):
            raise QuitError
        if not answer:
            raise BadAnswerError("Nothing was typed.")
        return answer


def _read_line() -> bytes:
    """Read a line, keeping at most one byte more than an answer may have. Empty at end of file."""
    if sys.stdin is None:
        return b""
    line = b""
    while part := sys.stdin.buffer.readline(2**16):
        line = (line + part)[: _LONGEST_ANSWER + 1]
        if part.endswith(b"\n"):
            break
    return line


def _write(stream: TextIO, text: str) -> None:
    encoding = stream.encoding or "utf-8"
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    colour = _obeys_escapes(stream) and not os.environ.get("NO_COLOR")
    click.echo(text, file=stream, nl=False, color=colour)


def _is_standard(stream: TextIO) -> bool:
    """Whether `stream` is the process's own stdout or stderr, and not a replacement."""
    return stream is sys.__stdout__ or stream is sys.__stderr__


def _obeys_escapes(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def discard_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        if stream and _is_standard(stream):
            _discard_unwritten(stream)


def _discard_unwritten(stream: TextIO) -> None:
    """Drop output that cannot be written, or Python would retry at exit and print an error."""
    try:
        stream.flush()
    except OSError:
        streams.discard(stream.fileno())


@contextlib.contextmanager
def few_prints() -> Iterator[None]:
    """Pass the start of what is printed to standard error, and drop the rest."""
    capped = _CappedStream(sys.stderr or io.StringIO())
    with contextlib.redirect_stdout(capped), contextlib.redirect_stderr(capped):  # type: ignore[type-var]
        yield


class _CappedStream:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._lines = self._characters = 0
        self._is_cut = False

    def write(self, text: str) -> int:
        if self._lines < _MOST_PRINTED_LINES and self._characters < _MOST_PRINTED_CHARACTERS:
            self._stream.write(text[:_MOST_PRINTED_CHARACTERS])
            self._lines += text.count("\n")
            self._characters += len(text)
        elif not self._is_cut:
            self._is_cut = True
            self._stream.write("\n[The player printed more, which is not shown.]\n")
        return len(text)

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)
