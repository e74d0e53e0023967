"""Fits the numbers in expert/odds.py to games, and scores the estimators on other games.

python tests/tuning/calibrate.py [--fit GAMES]... [--share 0.03] [OTHER_GAMES]...

With --fit it rewrites that file. Run it with the checkout installed as editable.
"""

import argparse
import math
import re
from pathlib import Path
from random import Random
from statistics import fmean

from tttcore import Context, Registry, records
from tttcore._model.board import position_of
from tttcore._search.expert import odds

FIT_SHARE = 0.1
STEPS = {"ODDS_SCALE": 5, "DRAW_POTENTIAL": 0.5, "ZUGZWANG_DRAW_POTENTIAL": 0.25}


def sample(path, share):
    """Positions from the games that were played out, each with its mover's result: 1, 0 or -1."""
    rng = Random(0)
    games = [record for record in records.load(path) if record.game.board.is_over]
    drawn, used = [], set()
    for number, record in enumerate(games):
        winner = record.outcome.winner
        for board in record.game.boards[int(record.tags.get("opening", 0)) : -1]:
            if rng.random() < share:  # a fixed number a game would overweight the quick wins
                drawn.append((board, 0 if winner is None else 1 if winner is board.turn else -1))
                used.add(number)
    print(f"\n{path}: {len(drawn)} positions from {len(used)} of {len(games)} games")
    return drawn


def brier(forecasts, results):
    """The mean of the summed squared errors of the chances of a win, a draw and a loss."""
    return fmean(
        sum(
            (chance - (result == one)) ** 2 for chance, one in zip(chances, (1, 0, -1), strict=True)
        )
        for chances, result in zip(forecasts, results, strict=True)
    )


def score_of(value):
    """The inverse of `value_of`, by bisection."""
    low, high = -(2**20), 2**20
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if odds.value_of(middle) < value else (low, middle)
    return low


def fit(drawn):
    """Moves each number a step at a time while that makes the results likelier."""
    searched = []
    for board, result in drawn:
        win, _, loss = forecast("expert", board)
        if 0 < abs(value := win - loss) < 1:  # the others may be proved
            potential = odds.potential(position_of(board))
            searched.append((board.shape.rule, value, score_of(value), potential, result))

    def log_loss():
        total = 0
        for rule, found, score, potential, result in searched:
            # Those rules have searches of their own, which do not use `value_of`.
            value = found if rule in odds.ZUGZWANG_RULES else odds.value_of(score)
            draw = odds.draw_chance(rule, potential, value)
            total -= math.log(max(1e-6, (1 - draw + result * value) / 2 if result else draw))
        return total

    least, before = log_loss(), math.inf
    while least < before:
        before = least
        for name, step in [(name, sign * step) for name, step in STEPS.items() for sign in (1, -1)]:
            old = getattr(odds, name)
            setattr(odds, name, old + step)
            if old + step > 0 and (loss := log_loss()) < least:
                least = loss
            else:
                setattr(odds, name, old)

    source = Path(odds.__file__)
    text = source.read_text(encoding="utf-8")
    for name in STEPS:
        print(line := f"{name} = {getattr(odds, name)}")
        text = re.sub(rf"(?m)^{name} = .*", line, text)
    source.write_text(text, encoding="utf-8", newline="\n")


def forecast(name, board):
    found = Registry.builtin().estimators[name].estimate(board, Context(seed=0))
    chances = found.win(board.turn), found.draw, found.win(board.turn.opponent)
    return [float(chance) for chance in chances]


def report(drawn):
    boards, results = zip(*drawn, strict=True)
    forecasts = {
        name: [forecast(name, one) for one in boards] for name in ("expert", "monte-carlo")
    }
    forecasts["base rate"] = [[results.count(one) / len(results) for one in (1, 0, -1)]] * len(
        boards
    )
    undecided = [n for n, chances in enumerate(forecasts["expert"]) if max(chances) < 1]
    print(f"Brier score: all positions, and the {len(undecided)} in which expert sees no end")
    for name, chances in forecasts.items():
        part = brier([chances[n] for n in undecided], [results[n] for n in undecided])
        print(f"{name:>12} {brier(chances, results):.3f} {part:.3f}")

    bands = {}
    for (win, draw, loss), result in zip(forecasts["expert"], results, strict=True):
        said, scored = (1 + abs(win - loss)) / 2, (1 + (result if win >= loss else -result)) / 2
        bands.setdefault(int(said * 10), []).append((said, scored, draw, result == 0))
    print("The favourite's score: positions, said, scored; then draws said, and played")
    for band, rows in sorted(bands.items()):
        means = (f"{fmean(column):6.1%}" for column in zip(*rows, strict=True))
        print(f"from {band / 10:4.0%} {len(rows):5}", *means)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", metavar="GAMES", action="append")
    parser.add_argument("others", metavar="OTHER_GAMES", nargs="*")
    parser.add_argument("--share", type=float, default=0.03, help="of the positions to score")
    arguments = parser.parse_args()
    if arguments.fit:
        fit([one for path in arguments.fit for one in sample(path, FIT_SHARE)])
    for path in arguments.others:
        report(sample(path, arguments.share))
