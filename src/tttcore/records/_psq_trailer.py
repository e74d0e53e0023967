"""The lines after a `.psq` game's moves: two names, a code, the rule and the result."""

import re
from typing import cast

from tttcore._base.errors import brief
from tttcore._base.json_form import as_json
from tttcore._model.board import Board
from tttcore.records._record import Ending, Record
from tttcore.records._stated_rule import rule_of
from tttcore.rules import Outcome, Rule
from tttcore.rules._marks import win_for

NO_NAME = "?"
_FORFEITS: dict[str, Ending] = {"15": "time", "-2": "error"}
CODES = {"0", "-1", *_FORFEITS}

_CODE = re.compile(r"-?[0-9]{1,9}")
_GOMOCUP = re.compile(r"(?P<number>-?[0-9]{1,9}) *[,;\t] *(?P<rule>[^\W\d].*)")
_PROGRAM = re.compile(r".+\.(zip|exe)", re.IGNORECASE)
# These three are ours, for what the format cannot say. Other readers stop before them.
_RULE = re.compile(r"rule (?P<rule>.+)", re.IGNORECASE)
_PLAYED = re.compile(rf"played as (?P<rule>{'|'.join(map(str, Rule))})", re.IGNORECASE)
_RESULT = re.compile(r"result (x_wins|o_wins|draw)(?: (time|error|resigned))?", re.IGNORECASE)

_Result = tuple[Outcome | None, Ending | None]


def split(trailer: list[str]) -> tuple[list[str], list[str]]:
    """The two names, which only some files have, and the lines after them."""
    has_code_third = len(trailer) > 2 and _CODE.fullmatch(trailer[2])
    if has_code_third or (len(trailer) > 1 and not any(map(_CODE.fullmatch, trailer[:2]))):
        return ["" if name == NO_NAME else name for name in trailer[:2]], trailer[2:]
    return ["", ""], trailer


def rule(lines: list[str]) -> str:
    found = _first(_GOMOCUP, lines) or _first(_RULE, lines)
    return found["rule"] if found else ""


def settled_rule(trailer: list[str]) -> Rule | None:
    """The rule of a game that we wrote, where it holds whatever rule the other lines name."""
    names, lines = split(trailer)
    if played := _first(_PLAYED, lines):
        return Rule(played["rule"].lower())
    # Our first release played only freestyle, and ended with 0 and any name that it had read.
    gomocup = len(lines) > 1 and _GOMOCUP.fullmatch(lines[1])
    if not gomocup or int(gomocup["number"]):
        return None
    is_gomocups_draw = lines[0] == "-1" and any(names) and not _first(_RESULT, lines)
    return None if is_gomocups_draw else Rule.FREESTYLE


def stray_notes(lines: list[str]) -> list[str]:
    known = (_CODE, _GOMOCUP, _RULE, _PLAYED, _RESULT)
    strays = [line for line in lines if not any(kind.fullmatch(line) for kind in known)]
    return [f"the line {brief(line)} is no move, and is left out" for line in strays[:1]]


def forfeit(board: Board, ending: Ending | None = None) -> _Result:
    """A loss for the side to move."""
    return win_for(board.turn.opponent), ending


def result(board: Board, trailer: list[str], notes: list[str]) -> _Result:
    """What the trailer says of an unfinished board. Any doubt is added to `notes`."""
    names, lines = split(trailer)
    if board.is_over or not lines:
        return None, None
    if stated := _RESULT.fullmatch(lines[-1]):
        return Outcome[stated[1].upper()], cast("Ending | None", stated[2] and stated[2].lower())
    if ending := _FORFEITS.get(lines[0]):
        return forfeit(board, ending)
    gomocup = _first(_GOMOCUP, lines)
    if gomocup and int(gomocup["number"]):
        return forfeit(board)
    # Our first release ended an open game as Gomocup ends a draw, but Gomocup names its programs.
    if not (gomocup and lines[0] == "-1" and any(names)):
        return None, None
    if not all(map(_PROGRAM.fullmatch, names)):
        notes.append("it is read as a draw, but an older tttcore ended an open game the same way")
    return Outcome.DRAW, None


def trailer_lines(record: Record, names: list[str]) -> list[str]:
    board, outcome = record.game.board, record.outcome
    stated = (outcome, record.ending)
    codes = (code for code, ending in _FORFEITS.items() if stated == forfeit(board, ending))
    lines = [*names, "0" if board.is_over else next(codes, "-1")]
    if name := " ".join(record.tags.get("rule", "").split()):
        number = {Outcome.DRAW: 0, win_for(board.turn.opponent): 1, None: None}.get(outcome)
        line = f"{number},{name}"
        lines.append(line if number is not None and _GOMOCUP.fullmatch(line) else f"rule {name}")
    named = len(lines)
    doubts: list[str] = []
    if outcome and not board.is_over and (result(board, lines, doubts) != stated or doubts):
        lines.append(f"result {as_json(outcome)} {record.ending or ''}".rstrip())
    if (settled_rule(lines) or rule_of(name) or Rule.FREESTYLE) is not board.shape.rule:
        lines.insert(named, f"played as {board.shape.rule}")
    # Piskvork takes two lines after the moves for the players, so only a lone code may do without.
    return lines[2:] if lines[:-1] == [NO_NAME, NO_NAME] else lines


def _first(pattern: re.Pattern[str], lines: list[str]) -> re.Match[str] | None:
    return next(filter(None, map(pattern.fullmatch, lines)), None)
