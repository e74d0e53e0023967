"""`expert` against `mcts` on 15x15, and against every built-in on small boards."""

from pathlib import Path

from reporting import report

from tttcore import Board, Mark, Registry, Shape, play_game, tournament
from tttcore._tournament.openings import read_openings

STRATEGIES = Registry.builtin().strategies
EXPERT = STRATEGIES["expert"]
OPENINGS = Path(__file__).with_name("openings.txt")


def against_mcts():
    start = Board(Shape(15, 15, 5))
    result = tournament(
        [EXPERT, STRATEGIES["mcts"]],
        start=start,
        seconds=0.2,
        openings=read_openings(OPENINGS, start)[:20],
        seed=0,
    )
    [ours] = (standing for standing in result.ranking if standing.name == "expert")
    low, high = ours.interval
    measured = (
        f"+{ours.wins} ={ours.draws} -{ours.losses}: {float(ours.score):.1%}, "
        f"95% interval {low:.1%} to {high:.1%}"
    )
    report("expert v mcts, 15x15:5, 0.2 s", measured, "80%", ours.score >= 0.8)


def losses_on(shape, games=100):
    """By opponent, the games that `expert` loses with colours alternating."""
    losses = {}
    for name, opponent in STRATEGIES.items():
        if opponent.supports(shape):
            sides = ((EXPERT, opponent), Mark.O), ((opponent, EXPERT), Mark.X)
            losses[name] = sum(
                play_game(*players, start=Board(shape), seed=seed).board.outcome.winner is other
                for seed in range(games // 2)
                for players, other in sides
            )
    return losses


def expert_strength():
    against_mcts()
    for text in ("3x3:3", "4x4:4", "5x5:4"):
        losses = losses_on(Shape.parse(text))
        lost = sum(losses.values())
        measured = f"{lost} lost in 100 games against each of {len(losses)}"
        report(f"expert v every built-in, {text}", measured, "0 lost", lost == 0)
