"""The analysis of a position as text."""

from tttcli._render.board import draw_analysis, value_text
from tttcli._render.text import margin, mark_name, shape_name, table
from tttcore import Explanation
from tttcore._base.text import cell_name, counted, percent, plain, result_for
from tttcore.records import Record


def headline(found: Explanation, record: Record) -> str:
    board, solution = found.board, found.solution
    where = f"{board} ({shape_name(board.shape)})"
    if record.outcome:
        how = "" if board.is_over else "; ".join(filter(None, [record.ending, record.reason]))
        return f"{where}\nThe game is over: {record.outcome}{f' ({plain(how)})' if how else ''}."
    if solution is None or solution.move is None:
        return f"{where}\n{mark_name(board.turn)} to move. There was no time to prove the result."
    return (
        f"{where}\n{mark_name(board.turn)} to move. With perfect play: {solution.outcome}, "
        f"for example after {cell_name(board.shape, solution.move)}."
    )


def move_values(found: Explanation) -> str:
    board, mover = found.board, found.board.turn
    rows = [["Move", "Perfect play", f"{mover} wins", "Draw", f"{mover.opponent} wins"]]
    for move, value in found.values.items():
        chances = ["", "", ""]
        if odds := found.odds.get(move):
            chances = [*map(percent, (odds.win(mover), odds.draw, odds.win(mover.opponent)))]
        rows.append([cell_name(board.shape, move), value_text(board, value), *chances])
    unproved = len(board.legal_moves) - len(found.values)
    if (best := found.solution) and best.move and best.move not in found.values:
        result = f"{result_for(mover, best.outcome)}, length unknown"
        rows.insert(1, [cell_name(board.shape, best.move), result, "", "", ""])
        unproved -= 1
    notes = [f"Results are for {mover}, in moves of both sides, counting this one."]
    if found.odds:
        widest = max(found.odds.values(), key=lambda one: one.margin)
        sampling = f", {margin(widest)}" if widest.samples else ""
        notes.append(f"Percentages are from {found.estimator}{sampling}.")
    if unproved:
        notes.append(
            f"There was no time to prove the value of the other {counted(unproved, 'move')}."
        )
    drawing = draw_analysis(board, found.values, found.odds)
    return "\n\n".join([drawing, table(rows, "rlrrr"), "\n".join(notes)])
