"""tttcore's side of the rows in `wide.py`. It makes only public calls, so any release can run it.

A job takes a shape and a seeded generator, prepares its inputs, and returns the `Work` to time. Run
as a script, this file times the jobs that its standard input names.
"""

import contextlib
import gc
import importlib
import json
import pickle
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest import mock

import tttcore
from tttcore import Board, Context, Game, Registry, Rule, Shape, export, records, tactics
from tttcore._search.gravity import book

HERE = Path(__file__).parent
BUILTIN = Registry.builtin()
MEDIUM, HARD = BUILTIN.strategies["medium"], BUILTIN.strategies["hard"]
SIMULATIONS = 1000


class Work(NamedTuple):
    """`call` is timed on each of `inputs`. The other two are functions of its result."""

    call: Callable
    inputs: list
    units: Callable = lambda _: 1
    """How many simulations, say, the call made. The time is reported for one."""
    answer: Callable = lambda _: None
    """What the two sides of a row must agree on."""


def random_game(shape, rng, most_moves=40):
    game = Game(Board(shape))
    while len(game.moves) < most_moves and not game.board.is_over:
        game = game.play(rng.choice(game.board.legal_moves))
    return game


def unfinished_game(shape, rng, length):
    while (game := random_game(shape, rng, length)).board.is_over:
        pass
    return game


def late_game(shape, rng):
    """It leaves seven free cells, so that every exact function can start from its end."""
    return unfinished_game(shape, rng, shape.width * shape.height - 7)


def quiet_columns(shape, rng, first, last):
    """A Connect Four game of `first` to `last` moves, in which nobody could win at once."""
    board, columns, length = Board(shape), [], rng.randint(first, last)
    while len(columns) < length:
        after = {(move - 1) % shape.width: board.play(move) for move in board.legal_moves}
        safe = [at for at, one in after.items() if not tactics.winning_moves(one, one.turn)]
        if safe:
            columns.append(rng.choice(sorted(safe)))
        board, columns = (after[columns[-1]], columns) if safe else (Board(shape), [])
    return board, columns


def line_of(name, rng, starting=""):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return rng.choice([one for one in lines if one.startswith(starting) and one[0] != "#"])


def on_boards(call, prepare=lambda board: board):
    """A job on the unfinished boards of one random game."""
    return lambda shape, rng: Work(call, list(map(prepare, random_game(shape, rng).boards[:-1])))


def on_text(parse, write):
    """A job that reads what `write` makes of a few random games."""
    return lambda shape, rng: Work(
        partial(parse, shape=shape), [write(random_game(shape, rng)) for _ in range(3)]
    )


def on_games(call):
    return lambda shape, rng: Work(call, [random_game(shape, rng) for _ in range(3)])


def on_late_game(call):
    return lambda shape, rng: Work(call, [late_game(shape, rng)])


def on_shape(call):
    return lambda shape, rng: Work(partial(call, Board(shape)), [rng.getrandbits(30)])


def on_early_game(call):
    return lambda shape, rng: Work(call, [unfinished_game(shape, rng, 10)])


def game_numbers(shape):
    """Many on a small board, so that making its shared positions counts for little."""
    return range(1 + 100_000 // (shape.width * shape.height) ** 2)


def random_loop(shape, rng):
    start, choice = Board(shape), rng.choice

    def play(_):
        board = start
        while moves := board.legal_moves:
            board = board.play(choice(moves))

    return Work(play, game_numbers(shape))


def moves_of(player, step=1):
    strategy = BUILTIN.resolve(player)

    def job(shape, rng):
        boards, context = random_game(shape, rng).boards[:-1], Context(seed=0)
        return Work(lambda board: strategy.choose(board, context), boards[1::step])

    return job


def mcts(shape, rng):
    """The board is nearly empty, so that no proof ends the search early."""
    choose = BUILTIN.resolve(f"mcts:simulations={SIMULATIONS}").choose
    board = random_game(shape, rng, 2).board
    return Work(lambda one: choose(one, Context(seed=0)), [board], lambda _: SIMULATIONS)


def monte_carlo(shape, rng):
    estimate, board = BUILTIN.estimators["monte-carlo"].estimate, random_game(shape, rng, 2).board
    return Work(lambda one: estimate(one, Context(seed=0)), [board], lambda odds: odds.samples)


def deep_search(shape, rng):
    board = Game.parse(line_of("openings.txt", rng), shape=shape).board
    choose = BUILTIN.resolve("expert:nodes=100000").choose
    return Work(lambda one: choose(one, Context(seed=0)), [board])


def solve_each(boards):
    return Work(partial(tttcore.solve, seconds=None), boards, answer=lambda one: str(one.outcome))


def solve_puzzle(shape, rng):
    """A win by a run of fours. Those that the shape's rule spoils are passed over."""
    while True:
        with contextlib.suppress(tttcore.TTTError):
            board = Game.parse(line_of("puzzles.txt", rng, "fours").split()[2], shape=shape).board
            tttcore.solve(board, seconds=0.5)
            return solve_each([board])


def analyze_after(first, last, shape, rng):
    board, columns = quiet_columns(shape, rng, first, last)

    def score(value):
        """As BitBully counts it: the winner's spare marks, plus 1."""
        sign = {board.turn: 1, None: 0}.get(value.outcome.winner, -1)
        return sign and sign * ((42 - len(columns) - value.plies) // 2 + 1)

    def scores(values):
        return sorted(((move - 1) % shape.width, score(value)) for move, value in values.items())

    def analyze(board):
        # The rows from 9 moves on are beside a solver that has no book, so ours is closed too.
        with mock.patch.object(book, "value_of", book.value_of if first < 9 else lambda *_: None):
            return tttcore.analyze(board, seconds=None)

    return Work(analyze if first < 12 else tttcore.analyze, [board], answer=scores)


def quiz(shape, rng):
    start = unfinished_game(shape, rng, 1).board
    return Work(partial(tttcore.quiz, HARD, seed=0), [tttcore.puzzles(start, count=3, seed=0)])


def batch(shape, rng):
    from tttcore import learn

    games = learn.Batch(64, shape)

    def step(_):
        _ = games.observations
        games.step((games.masks * noise).argmax(axis=1))
        games.reset(games.is_over)

    noise = [1 + rng.random() for _ in games.masks[0]]
    return Work(step, range(20))


def pettingzoo_game(env, rng):
    env.reset()
    for _ in env.agent_iter():
        seen, _, is_over, _, _ = env.last()
        env.step(None if is_over else rng.choice(seen["action_mask"].nonzero()[0].tolist()))


def pettingzoo(shape, rng):
    from tttcore import learn

    return Work(partial(pettingzoo_game, learn.pettingzoo_env(shape)), [rng])


def gymnasium(shape, rng):
    from tttcore import learn

    def episode(env):
        env.reset(seed=0)
        while not env.step(rng.choice(env.action_masks().nonzero()[0].tolist()))[2]:
            pass

    return Work(episode, [learn.gymnasium_env(MEDIUM, shape)])


def encode(shape, rng):
    from tttcore import learn

    return on_boards(learn.encode)(shape, rng)


def as_strategy(shape, rng):
    from tttcore import learn

    weights = [[1] * shape.width * (1 if shape.rule is Rule.GRAVITY else shape.height)]
    policy = learn.as_strategy(lambda _: weights, name="even", shape=shape)
    return on_boards(partial(policy.choose, context=Context(seed=0)))(shape, rng)


def command(line, typed=""):
    """A whole process, in a new folder that has a random game as game.jsonl."""

    def run(words, folder):
        done = subprocess.run(words, input=typed, text=True, capture_output=True, cwd=folder.name)
        if done.returncode not in (0, 3):  # 3 is a comparison that is too close to call
            raise RuntimeError(done.stderr)

    def job(shape, rng):
        folder = tempfile.TemporaryDirectory()
        records.save(random_game(shape, rng), Path(folder.name, "game.jsonl"))
        words = [Path(sys.executable).with_name("tttcli"), *line.format(shape).split()]
        return Work(partial(run, words), [folder])

    return job


JOBS = {
    "random game": random_loop,
    "Board.parse": on_text(Board.parse, lambda game: str(game.board)),
    "Board.from_moves": on_text(Board.from_moves, lambda game: game.moves),
    "Game.parse": on_text(Game.parse, lambda game: game.notation),
    "canonical": on_boards(Board.canonical),
    "to_text": on_boards(Board.to_text),
    "to_svg": on_games(lambda game: game.board.to_svg()),
    "pickle": on_games(lambda game: pickle.loads(pickle.dumps((game, game.board)))),
    "winning_moves": on_boards(lambda board: tactics.winning_moves(board, board.turn)),
    "fork_moves": on_boards(lambda board: tactics.fork_moves(board, board.turn)),
    "records.dumps": on_games(records.dumps),
    "records.loads": on_text(lambda text, shape: list(records.loads(text)), records.dumps),
    "easy": moves_of("easy", step=10),
    "medium": moves_of("medium"),
    "hard": moves_of("hard", step=5),
    "expert level 4": moves_of("expert:level=4", step=20),
    "expert, 100,000 nodes": deep_search,
    "mcts simulation": mcts,
    "monte-carlo playout": monte_carlo,
    "play_game": on_shape(lambda at, seed: tttcore.play_game(MEDIUM, MEDIUM, start=at, seed=seed)),
    "tournament": on_shape(
        lambda at, seed: tttcore.tournament([MEDIUM], start=at, games=2, seed=seed)
    ),
    "compare": on_shape(
        lambda at, seed: tttcore.compare(HARD, MEDIUM, start=at, games=2, seed=seed)
    ),
    "solve": lambda shape, rng: solve_each([late_game(shape, rng).board]),
    "solve, empty": lambda shape, _: solve_each([Board(shape)]),
    "solve, run of fours": solve_puzzle,
    "solve after 9 to 13": lambda shape, rng: solve_each([quiet_columns(shape, rng, 9, 13)[0]]),
    "analyze": on_late_game(lambda game: tttcore.analyze(game.board)),
    "analyze after 8 to 12": partial(analyze_after, 8, 12),
    "analyze after 9 to 13": partial(analyze_after, 9, 13),
    "analyze after 14 to 21": partial(analyze_after, 14, 21),
    "analyze after 22 to 30": partial(analyze_after, 22, 30),
    "hint": on_late_game(lambda game: tttcore.hint(game.board, seed=0)),
    "candidates": on_late_game(lambda game: tttcore.candidates(game.board)),
    "estimate": on_late_game(lambda game: tttcore.estimate(game.board)),
    "explain, as_json": on_late_game(lambda game: tttcore.as_json(tttcore.explain(game.board))),
    "review": on_late_game(lambda game: tttcore.review(Game(game.boards[-3], game.moves[-2:]))),
    "postmortem": on_late_game(
        lambda game: tttcore.postmortem(Game(game.boards[-3], game.moves[-2:]))
    ),
    # These use all their time, so a slow row is one that overruns it.
    "hint in 20 ms": on_early_game(lambda game: tttcore.hint(game.board, seconds=0.02)),
    "candidates in 20 ms": on_early_game(lambda game: tttcore.candidates(game.board, seconds=0.02)),
    "postmortem in 20 ms": on_early_game(partial(tttcore.postmortem, seconds=0.02)),
    "positions": on_late_game(lambda game: list(tttcore.positions(game.board))),
    "verify": on_late_game(lambda game: tttcore.verify(HARD, start=game.board)),
    "grade": on_late_game(lambda game: tttcore.grade(HARD, start=game.board)),
    "grade_all": on_late_game(lambda game: tttcore.grade_all([HARD], start=game.board)),
    "matchup": on_late_game(lambda game: tttcore.matchup(HARD, MEDIUM, start=game.board)),
    "puzzles": on_shape(lambda at, seed: tttcore.puzzles(at, count=3, seed=seed)),
    "quiz": quiz,
    "PolicyTable.build": on_shape(lambda _, __: export.PolicyTable.build(HARD)),
    "learn.Batch": batch,
    "learn.encode": encode,
    "learn.as_strategy": as_strategy,
    "PettingZoo game": pettingzoo,
    "Gymnasium episode": gymnasium,
    "tttcli play": command("play --shape {} --x human --o hard", "q\n"),
    "tttcli analyze": command("analyze --shape {}"),
    "tttcli convert": command("convert game.jsonl -o game.html"),
    "tttcli verify": command("verify unbeatable"),
    "tttcli grade": command("grade hard"),
    "tttcli tournament": command("tournament medium hard --shape {} --games 2 --seed 0"),
    "tttcli compare": command("compare hard medium --shape {} --games 2 --seed 0"),
    "tttcli serve": command("serve expert --protocol gomocup", "START 15\nBEGIN\nEND\n"),
    "tttcli export": command("export hard -o table.json"),
    "tttcli plugins": command("plugins"),
    "tttcli new-plugin": command("new-plugin example"),
}


def cpu_seconds():
    """Those of this process, and of its children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure(module, job, shape, seed):
    """The seconds for one unit of work, and the answers."""
    work = importlib.import_module(module).JOBS[job](Shape.parse(shape), Random(seed))
    gc.freeze()  # so that no job pays for searching the objects of those before it
    started = cpu_seconds()
    results = list(map(work.call, work.inputs))
    seconds = cpu_seconds() - started
    return seconds / sum(map(work.units, results)), list(map(work.answer, results))


if __name__ == "__main__":
    for request in sys.stdin:
        print(json.dumps(measure(*json.loads(request))), flush=True)
