"""Q-learning by self-play. Run it to train; load it as a plugin to play what it has learnt."""

from pathlib import Path

import numpy as np

import tttcore
from tttcore import Shape, learn

SEED, GAMES_AT_ONCE, STEPS_A_ROUND, EXPLORATION = 0, 100, 50, 0.7
SAVED = Path(__file__).with_name("self_play.npy")

# A row for each rotation and reflection: where it sends each action.
SYMMETRIES = np.array(Shape().symmetries) - 1


def rows(observations, symmetry=SYMMETRIES[0]):
    """Each position's row in the table: its cells, once moved, as the digits of a base-3 number."""
    digits = observations.reshape(-1, 9, 2) @ [1, 2]
    return digits @ 3**symmetry


def as_player(values):
    def policy(observations):
        return values[rows(observations)]

    summary = "Learnt by self-play, as a table of values"
    return learn.as_strategy(policy, name="self-play", greedy=True, shape=Shape(), summary=summary)


def practise(values, batch, rng):
    """Make a move in every game, and learn what it was worth to the mover."""
    before = batch.observations
    scores = values[rows(before)] + rng.random(batch.masks.shape) / 100  # the noise breaks ties
    explores = rng.random(len(batch)) < EXPLORATION
    scores[explores] = rng.random((explores.sum(), 9))
    actions = np.where(batch.masks, scores, -np.inf).argmax(axis=1)

    rewards = batch.step(actions)
    # The observations are now the opponent's, whose gain is the mover's loss.
    replies = np.where(batch.masks, values[rows(batch.observations)], -np.inf).max(axis=1)
    worth = np.where(batch.is_over, rewards, -replies)
    for symmetry in SYMMETRIES:
        values[rows(before, symmetry), symmetry[actions]] = worth
    batch.reset(batch.is_over)


def train():
    """The value of each action in each position, and the exploitability on the way to it."""
    values, curve = np.zeros((3**9, 9)), {}
    batch, rng = learn.Batch(GAMES_AT_ONCE), np.random.default_rng(SEED)
    while True:
        grade = tttcore.grade(as_player(values))
        moves = len(curve) * STEPS_A_ROUND * GAMES_AT_ONCE
        curve[moves], share = float(grade.exploitability), float(grade.optimal_share)
        print(f"After {moves:6,} moves: exploitability {curve[moves]:.3f}, {share:.2%} optimal")
        if grade.exploitability == 0:
            return values, curve
        for _ in range(STEPS_A_ROUND):
            practise(values, batch, rng)


def draw(curve):
    """The curve as an SVG picture."""
    left, top, width, height, most = 48, 36, 400, 160, max(curve)
    parts = [f'<text x="{left}" y="20" font-weight="bold">Exploitability in training</text>']
    for level in (0, 0.5, 1):
        y = top + height * (1 - level)
        parts.append(f'<path d="M{left} {y}h{width}" stroke="#ddd"/>')
        parts.append(f'<text x="{left - 10}" y="{y + 4}" text-anchor="end">{level}</text>')
    for moves in range(0, most + 1, 10_000):
        x = left + width * moves / most
        parts.append(f'<text x="{x:.0f}" y="216" text-anchor="middle">{moves:,}</text>')
    parts.append(f'<text x="{left + width / 2}" y="234" text-anchor="middle">moves played</text>')
    points = " ".join(
        f"{left + width * moves / most:.0f},{top + height * (1 - gain):.0f}"
        for moves, gain in curve.items()
    )
    parts.append(f'<polyline points="{points}" fill="none" stroke="#1565c0" stroke-width="2.5"/>')
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="480" height="244" '
        'font-family="sans-serif" font-size="12">\n<rect width="480" height="244" fill="white"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


@tttcore.hookimpl
def ttt_strategies():
    return [as_player(np.load(SAVED))]


if __name__ == "__main__":
    values, curve = train()
    np.save(SAVED, values)
    SAVED.with_name("curve.svg").write_text(draw(curve))
    print("Unbeatable:", tttcore.verify(as_player(values)).unbeatable)
