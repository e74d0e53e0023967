"""Records for the tests of their files and pages."""

import random

from helpers import ROOT
from hypothesis import strategies as st

from tttcore import Board, Game, Outcome, Shape
from tttcore.records import Record

SAMPLES = ROOT / "tests/records"
GOMOKU = Shape(15, 15, 5)
WON = Record(Game(moves=[1, 4, 2, 5, 3]), "Ann", "Bob", times=[0.5, 1, 0.25, 2, 0.125])
OPEN = Record(Game.parse("h8 i9 j10", shape=GOMOKU), "Cy", "Dee")
FULLY_DESCRIBED = Record(
    Game(Board.parse("X.../.O../....:3"), [2, 3]),
    "Zo\u00eb",
    "\u767d",
    outcome=Outcome.O_WINS,
    ending="time",
    reason="no answer in 0.5 s",
    times=[0.25, None],
    seed=2**63,
    comments={0: "a puzzle", 2: "forced\n[of course]"},
    tags={"event": "Club night", "table": "4"},
    notes=["a note"],
)


def random_game(start, moves, seed):
    rng, game = random.Random(seed), Game(start)
    while len(game.moves) < moves and not game.board.is_over:
        game = game.play(rng.choice(game.board.legal_moves))
    return game


def with_everything(record):
    """What `==` compares, and what it leaves out."""
    return record, record.times, record.notes


texts = st.text('][\\:;()%\n\r\t\0 "<B\u00e9\u2028\u8868\U0001f600\ud800', max_size=6)


@st.composite
def any_record(draw):
    width, height = draw(st.sampled_from([(1, 1), (3, 3), (4, 3), (2, 7), (15, 15), (25, 25)]))
    shape = Shape(width, height, draw(st.integers(1, min(6, max(width, height)))))
    start = random_game(Board(shape), draw(st.integers(0, 3)), draw(st.integers(0, 99))).board
    game = random_game(start, draw(st.integers(0, 12)), draw(st.integers(0, 99)))
    count = len(game.moves)
    outcome = None if game.board.is_over else draw(st.sampled_from([None, *Outcome]))
    return Record(
        game,
        draw(texts),
        draw(texts),
        outcome=outcome,
        ending=outcome and draw(st.sampled_from([None, "time", "error", "resigned"])),
        reason=draw(texts),
        times=draw(st.lists(st.none() | st.floats(0, 1e20), min_size=count, max_size=count)),
        seed=draw(st.none() | st.integers()),
        comments=draw(st.dictionaries(st.integers(0, count), texts | st.just("12ms"), max_size=2)),
        tags=draw(st.dictionaries(texts | st.just("event"), texts, max_size=2)),
        notes=draw(st.lists(texts, max_size=2, unique=True)),
    )
