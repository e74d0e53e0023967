"""The manager's end of Gomocup.

A brain keeps its own board, and a strategy is only ever shown positions. So the host remembers
the brain's board: one stone more is a `TURN`, and anything else is a fresh start and a `BOARD`.
"""

from collections.abc import Sequence

from tttcore._base.descriptions import quoted
from tttcore._base.limits import Limit
from tttcore._model.board import Board, position_of
from tttcore._players.faults import BrokenContractError
from tttcore._process.child import ChildError, LateError
from tttcore._process.deadline import START_SECONDS
from tttcore._protocols.gomocup import notation
from tttcore._protocols.host import BaseHost, ErrorReplyError, Time, after_its_move, refusal
from tttcore.rules import Rule, Shape
from tttcore.rules._grid import cells_in, indexes
from tttcore.rules._position import Position

_ABOUT_SECONDS = 1.0
_RESTART_SECONDS = 3.0
_FIRST_PAUSE_SECONDS = 0.01


class Host(BaseHost):
    summary = "A Gomocup engine; five in a row, on the sizes that it accepts"
    rules = tuple(notation.RULES)
    _quit_command = "END"
    _line_end = "\r\n"

    def __init__(self, command: Sequence[str], folder: str, grace: float) -> None:
        super().__init__(command, folder, grace)
        self._board: Board | None = None  # the brain's
        self._about: str | None = None  # its reply to ABOUT, if it has one
        self._knows_restart = True
        self._turn_ms: int | None = None  # as it was told in this game

    def _prepare(self, shape: Shape) -> None:
        if shape.k != notation.K:
            raise refusal(shape, f"Gomocup is only for {notation.K} in a row")
        empty = Board(shape)
        if self._is_launched and self._board == empty:
            return
        if not (self._is_launched and self._reset(shape)):
            self._start_afresh(shape)
        self._board, self._turn_ms = empty, None

    def _synchronize(self, board: Board) -> None:
        if self._is_launched and self._board and _added_stone(self._board, board):
            self._wait_until_listening()
        else:
            self._prepare(board.shape)

    def _ask(self, board: Board, time: Time) -> int:
        lines = []
        if self._turn_ms is None:
            lines += [_rule_command(board.shape), f"INFO timeout_match {time.clock or 0}"]
        if time.move != self._turn_ms:
            lines.append(f"INFO timeout_turn {time.move}")
        # Without it, brains budget for a match of their own default length.
        lines.append(f"INFO time_left {time.clock or notation.UNLIMITED_MS}")
        assert self._board is not None
        self._send(*lines, *_question(self._board, board))
        cell = notation.read_point(board.shape, self._await("a move", self._as_point))
        self._board, self._turn_ms = after_its_move(board, cell), time.move
        return cell

    def _is_remark(self, line: str) -> bool:
        # `_wait_until_listening` may have asked ABOUT once too often.
        return line == self._about or notation.split(line)[0] in ("MESSAGE", "DEBUG")

    def _as_point(self, line: str) -> str | None:
        word, rest = notation.split(line)
        if word == "ERROR":
            raise ErrorReplyError(line)
        if word == "SUGGEST" and notation.PAIR.fullmatch(rest):
            self._send(f"PLAY {rest.replace(' ', '')}")
        return line if notation.PAIR.fullmatch(line) else None

    def _start_afresh(self, shape: Shape) -> None:
        self._launch()
        self._board = self._about = None
        if shape.rule is not Rule.FREESTYLE:  # a brain may set itself up for the rule at START
            self.child.allow(START_SECONDS)
            self._send(_rule_command(shape))
        command = _start_command(shape)
        try:
            reply = self._reply_to(command, START_SECONDS)
        except LateError:
            if shape.width == shape.height:
                raise
            reply = ""  # some brains pass over a command that they do not know
        if reply != "OK":
            self.close()
            answer = f"answers {quoted(reply)} to" if reply else "does not answer"
            raise refusal(shape, f"it {answer} {command}")
        # Twice, lest a line that it prints anyway be taken for the reply.
        if (about := self._ask_about(_ABOUT_SECONDS)) and about == self._ask_about(_ABOUT_SECONDS):
            self._about = about

    def _reset(self, shape: Shape) -> bool:
        """Empty the running brain's board, if it will: several add a second `BOARD` to it."""
        if self._board and self._board.shape.rule is not shape.rule:
            return False
        try:
            self._wait_until_listening()
            if self._knows_restart and self._board and self._board.shape == shape:
                self._knows_restart = False
                if self._reply_to("RESTART", _RESTART_SECONDS) == "OK":
                    self._knows_restart = True
                    return True
            return self._reply_to(_start_command(shape), START_SECONDS) == "OK"
        except (ChildError, BrokenContractError):
            return False

    def _reply_to(self, command: str, seconds: float) -> str:
        """`OK`, or the line in which the brain refuses."""
        self.child.allow(seconds)
        self._send(command)
        about, self._about = self._about, None  # it may be the very UNKNOWN that refuses
        reply = self._await("OK", _as_reply)
        self._about = about
        return reply

    def _wait_until_listening(self) -> None:
        """Ask `ABOUT` until it is answered.

        Some brains print their move before they stop thinking, and drop commands until they have.
        """
        if self._about is None:
            return
        self.child.allow(START_SECONDS)
        limit, pause = Limit(START_SECONDS), _FIRST_PAUSE_SECONDS
        while not limit.is_reached():
            if self._ask_about(min(pause, limit.seconds_left)):
                return
            pause *= 2
        raise LateError(f"it took no commands for {START_SECONDS:g} s after its last move")

    def _ask_about(self, seconds: float) -> str | None:
        self._send("ABOUT")
        limit = Limit(seconds)
        while not limit.is_reached() and self.child.has_line(limit.seconds_left):
            line = self._read()
            if line == self._about or not (self._is_remark(line) or notation.PAIR.fullmatch(line)):
                return line
        return None


def _start_command(shape: Shape) -> str:
    if shape.width == shape.height:
        return f"START {shape.width}"
    return f"RECTSTART {shape.width},{shape.height}"


def _rule_command(shape: Shape) -> str:
    return f"INFO rule {notation.RULES[shape.rule]}"


def _as_reply(line: str) -> str | None:
    word = notation.split(line)[0]
    return "OK" if word == "OK" else line if word in ("ERROR", "UNKNOWN") else None


def _added_stone(before: Board, after: Board) -> int | None:
    """The move that leads from one position to the other, if there is one."""
    taken = cells_in(position_of(before).free & ~position_of(after).free)
    if len(taken) == 1 and taken[0] in before.legal_moves and before.play(taken[0]) == after:
        return taken[0]
    return None


def _question(known: Board, board: Board) -> list[str]:
    """The lines that ask for a move on `board`, of a brain whose own board is `known`."""
    if board == known:
        return ["BEGIN"]
    if cell := _added_stone(known, board):
        return [f"TURN {notation.write_point(board.shape, cell)}"]
    # In turns, X first: some brains ignore whose a stone is, and go by the order.
    cells, lines = board.cells, []
    for index in _moves_to(position_of(board)):
        whose = notation.OWN if cells[index] is board.turn else notation.OPPONENTS
        lines.append(f"{notation.write_point(board.shape, index + 1)},{whose}")
    return ["BOARD", *lines, "DONE"]


def _moves_to(position: Position) -> list[int]:
    """The stones in an order in which they could have been played, as renju brains expect.

    It takes back one stone after another, if possible one whose move was legal.
    """
    grid, mine, theirs = position
    moves = []
    while stones := indexes(theirs)[::-1]:
        legal = (one for one in stones if Position(grid, theirs ^ 1 << one, mine).moves >> one & 1)
        moves.append(next(legal, stones[0]))
        mine, theirs = theirs ^ 1 << moves[-1], mine
    return moves[::-1]
