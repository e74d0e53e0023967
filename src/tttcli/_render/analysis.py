"""The analysis of a position as text."""

from collections import Counter

from tttcli._render.board import draw_analysis, draw_ranks, value_text
from tttcli._render.review import line_text, worth_of
from tttcli._render.text import fallback_notice, margin, mark_name, shape_name, table
from tttcore import Explanation, Game
from tttcore._base.text import counted, percent, plain
from tttcore._model.drawing import result_for
from tttcore._model.labels import Labels, is_lettered, moves_are_columns
from tttcore._plugins.advice import outcome_of
from tttcore.records import Record

_MOST_MOVES_LISTED = 25


def headline(found: Explanation, labels: Labels, record: Record) -> str:
    board, solution = found.board, found.solution
    where = f"{board} ({shape_name(board.shape)})"
    if record.outcome:
        return f"{where}\n{ending_text(record)}"
    lead = f"{where}\n{mark_name(board.turn)} to move."
    if solution is None or solution.move is None:
        return f"{lead} There was no time to prove the result."
    move = labels.name(solution.move)
    return f"{lead} With perfect play: {solution.outcome}, for example after {move}."


def ending_text(record: Record) -> str:
    if not record.outcome:
        return "The game is unfinished."
    causes = [] if record.game.board.is_over else [record.ending, record.reason]
    how = "; ".join(filter(None, causes))
    return f"The game is over: {record.outcome}{f' ({plain(how)})' if how else ''}."


def moves_report(found: Explanation, labels: Labels, wanted_estimator: str) -> str:
    """Every move's value or, if there are many moves, the candidates and a count of the rest."""
    if found.candidates and len(found.board.legal_moves) > _MOST_MOVES_LISTED:
        return f"{candidates_text(found, labels)}\n{_other_moves(found)}"
    parts, has_values = [], found.values or found.solution
    if found.candidates and (is_lettered(found.board.shape) or not found.is_complete):
        # The board is drawn only once, so that all of the text can be pasted as a position.
        parts.append((_candidate_list if has_values else candidates_text)(found, labels))
    if found.estimator != wanted_estimator:
        parts.append(fallback_notice(wanted_estimator, found.estimator))
    if has_values:
        parts.append(_move_values(found, labels))
    return "\n\n".join(parts)


def candidates_text(found: Explanation, labels: Labels) -> str:
    drawing = draw_ranks(found.board, labels, [one.move for one in found.candidates])
    return f"{drawing}\n\n{_candidate_list(found, labels)}"


def _candidate_list(found: Explanation, labels: Labels) -> str:
    board, mover, parts = found.board, found.board.turn, []
    for rank, one in enumerate(found.candidates, start=1):
        parts.append(f"{rank:3}. {labels.name(one.move):3} {worth_of(board, one)}")
        if one.score is not None:
            is_cut = one.score in (0, 1) and not Game(board, one.line).board.is_over
            parts.append(line_text("Line", labels, one.line, indent=9) + " ..." * is_cut)
        if found.estimator != "expert" and not found.values and (odds := found.odds.get(one.move)):
            parts.append(f"{'':9}{mover} wins {percent(odds.win(mover))}, by {found.estimator}")
    has_opinion = any(one.score and not one.outcome for one in found.candidates)
    note = " An opinion counts a draw as 50%." * has_opinion
    return "\n".join([*parts, "", f"These are for {mover}.{note}"])


def _other_moves(found: Explanation) -> str:
    board, shown = found.board, {one.move for one in found.candidates}
    results = Counter(
        result_for(board.turn, outcome) if (outcome := outcome_of(found, move)) else "unproved"
        for move in board.legal_moves
        if move not in shown
    )
    words = {"win": "won", "draw": "drawn", "loss": "lost", "unproved": "unproved"}
    counts = ", ".join(f"{results[key]} {word}" for key, word in words.items() if results[key])
    return f"The other {results.total()} moves: {counts}."


def _move_values(found: Explanation, labels: Labels) -> str:
    board, mover = found.board, found.board.turn
    all_odds = {} if found.estimator == "expert" else found.odds  # those only repeat the proofs
    rows = [["Move", "Perfect play", f"{mover} wins", "Draw", f"{mover.opponent} wins"]]
    values = list(found.values.items())
    if moves_are_columns(board.shape):
        values.sort(key=lambda one: (one[0] - 1) % board.shape.width)
    for move, value in values:
        chances = ["", "", ""]
        if odds := all_odds.get(move):
            chances = [*map(percent, (odds.win(mover), odds.draw, odds.win(mover.opponent)))]
        rows.append([labels.name(move), value_text(board, value), *chances])
    unproved = len(board.legal_moves) - len(found.values)
    if (best := found.solution) and best.move and best.move not in found.values:
        length = ", length unknown" if best.outcome.winner else ""
        result = result_for(mover, best.outcome) + length
        rows.insert(1, [labels.name(best.move), result, "", "", ""])
        unproved -= 1
    notes = [f"Results are for {mover}, in moves of both sides, counting this one."]
    if all_odds:
        widest = max(all_odds.values(), key=lambda one: one.margin)
        sampling = f", {margin(widest)}" if widest.samples else ""
        notes.append(f"Percentages are from {found.estimator}{sampling}.")
    if unproved:
        notes.append(
            f"There was no time to find the length of the other {counted(unproved, 'move')}."
        )
    moves = table(rows, "rlrrr") if all_odds else table([row[:2] for row in rows], "rl")
    drawing = draw_analysis(board, labels, found.values, all_odds)
    return "\n\n".join([drawing, moves, "\n".join(notes)])
