"""The replay and the tournament's page, in a real browser; and the standings as CSV."""

import csv

import attrs
import pytest
from bots import write_bot
from helpers import STRATEGIES
from page_helpers import fits_a_phone, numbered_cells, played, replay, texts
from sample_records import FULLY_DESCRIBED, GOMOKU, OPEN, WON, random_game

from tttcore import (
    Board,
    Forfeit,
    Game,
    Mark,
    Outcome,
    Postmortem,
    Registry,
    Remark,
    Shape,
    postmortem,
    records,
    tournament,
)
from tttcore.records import Record, RecordError

HOSTILE = "</script><!--<img src=x onerror=alert(1)>\"'&amp;"


def test_buttons_and_keys_step_through_a_game(visit):
    page = visit(replay(WON))
    assert (numbered_cells(page, 3), page.locator("#board .winning").count()) == (WON.game.moves, 1)
    for key, count in ("ArrowRight", 5), ("ArrowLeft", 4), ("Home", 0), ("ArrowLeft", 0):
        page.keyboard.press(key)
        assert numbered_cells(page, 3) == WON.game.moves[:count]
        assert page.locator("#board .winning").count() == (count == 5)
    for target, count in ("#next", 1), ("#last", 5), ("#back", 4), (".move >> nth=1", 2):
        page.click(target)
        assert numbered_cells(page, 3) == WON.game.moves[:count]
    assert texts(page, "#now p")[0] == "Lost at move 2: O at a2 \u00b7 1.0 s"
    assert texts(page, ".remark")[0].startswith("proved Lost at move 2: O at a2 turned a draw")


@pytest.mark.parametrize(
    ("shape", "edges", "first_cell"),
    [("3x3", "abc123", "a1"), ("6x3:3", "abcdef321", "a3"), ("4x4:gravity", "1234", "1")],
)
def test_only_lettered_boards_count_rows_from_the_bottom(visit, shape, edges, first_cell):
    board = Board(Shape.parse(shape))
    page = visit(replay(Game(board, [min(board.legal_moves)])))
    assert texts(page, "#board .edge, .move") == [*edges, f"1. {first_cell}"]


def test_many_games_with_starts_and_forfeits(visit):
    second = Record(Game(Board(GOMOKU).play(1), [15, 211]))
    page = visit(replay([FULLY_DESCRIBED, second, *[OPEN] * 60]))
    assert texts(page, "#summary > *") == [
        *(
            "O wins on time",
            "4\u00d73, 3 in a row",
            "Zo\u00eb (X) forfeited: no answer in 0.5 s",
            "a puzzle",
            "Note: a note",
        )
    ]
    assert (page.locator(".mark.X").count(), numbered_cells(page, 4)) == (2, (2, 3))
    page.click(".game >> nth=1")
    assert (numbered_cells(page, 15), texts(page, ".move.O")) == ((15, 211), ["1. o15"])
    page.click("#later-games")
    assert texts(page, "#listed") == ["51\u201362 of 62"]
    for words, found in ("#6", 1), ("ZO", 1), ("nobody", 0):
        page.fill("#search", words)
        assert page.locator(".game").count() == found
    assert fits_a_phone(page)
    assert visit(replay([])).is_visible("#no-games")


def test_proof_and_opinion_are_marked_apart(visit):
    remarks = (
        Remark(1, Mark.X, 113, 1, None, None),
        Remark(2, Mark.O, 129, 2, Outcome.DRAW, Outcome.X_WINS),
        Remark(3, Mark.X, 145, 17, None, Outcome.O_WINS),
    )
    page = visit(replay(OPEN, postmortems=[Postmortem(OPEN.game, (), 1, remarks, remarks[2])]))
    assert texts(page, ".remark .badge") == ["partly proved", "opinion", "proved"]
    assert "Lost at move 3: X at j6" in texts(page, ".remark")[0]
    assert "not fully solved" in texts(page, "#review p")[0]
    page.click(".remark >> nth=2")
    assert texts(page, "#now p")[1] == "proved turned a draw into a loss; b15 was better"
    assert page.get_attribute("#board .better", "cx") == "1.5"


def test_no_move_is_blamed_for_a_game_that_was_lost_from_the_start(visit):
    game = Game(Board(Shape(3, 3, 2)), [5, 1, 2])
    page = visit(replay(Record(game), postmortems=[postmortem(game)]))
    [said] = texts(page, "#review p")
    assert said.startswith("No move lost it: from the start, X wins with perfect play.")
    page = visit(replay(WON, postmortems=[postmortem(WON.game)]))
    assert "No move lost it" not in page.text_content("#review")


def test_postmortems_must_match_the_games():
    review = Postmortem(OPEN.game, (), 3, (), None)
    for games, name, cause in (
        ([WON], "html", "not of game 1"),
        ([OPEN, OPEN], "html", "one entry for each game"),
        ([OPEN], "sgf", "only a replay page"),
    ):
        with pytest.raises(RecordError, match=cause):
            records.dumps(games, name, postmortems=[review])


def test_names_and_comments_stay_text(visit):
    text = HOSTILE + "W" * 200
    described = {"comments": {0: text, 3: text}, "tags": {text: text}, "notes": [text]}
    page = visit(replay([Record(OPEN.game, text, text, reason=text, **described)] * 2))
    assert page.locator("img").count() == 0
    assert texts(page, ".player bdi, .comment, dt, dd") == [text] * 6
    assert fits_a_phone(page)


def test_a_long_name_leaves_room_for_the_other(visit):
    page = visit(replay(Record(OPEN.game, "W" * 200, "Bob")))
    assert fits_a_phone(page)
    assert page.locator(".player").last.evaluate("one => one.scrollWidth <= one.clientWidth")


def test_the_tournaments_tables(visit):
    result = played("ann", "bob", "cy")
    *others, last = result.ranking
    result = attrs.evolve(
        result,
        ranking=(*others, attrs.evolve(last, name=HOSTILE)),
        failures={"<b>dee": HOSTILE},
        forfeits=(Forfeit("bob", "time", 2, HOSTILE),),
        output={"bob": HOSTILE},
        is_complete=False,
    )
    page = visit(result.save)
    assert texts(page, "#ranking .words button") == [one.name for one in result.ranking]
    best, other = result.ranking[0], result.ranking[1].name
    assert texts(page, "#ranking td")[2:4] == [
        f"{best.elo:.0f} \u00b1{best.elo_margin:.0f}",
        f"{float(best.score):.1%}",
    ]
    as_x, as_o = result.results[best.name, other], result.results[other, best.name]
    score = (as_x.x + as_o.o + (as_x.draw + as_o.draw) / 2) / 2
    assert texts(page, ".meeting")[:2] == ["\u00b7", f"{float(score):.1%}"]
    assert texts(page, "#forfeits td") == ["bob", "out of time", "2", HOSTILE]
    assert texts(page, "#left-out td, pre") == ["<b>dee", HOSTILE, HOSTILE]
    assert "stopped early" in texts(page, ".note")[0]
    page.click(".meeting button >> nth=0")
    pairs = {f"{best.name} \u2013 {other}", f"{other} \u2013 {best.name}"}
    assert (set(texts(page, ".pair")), page.locator(".game").count()) == (pairs, 8)
    assert page.locator("img").count() == 0
    assert fits_a_phone(page)


def test_losses_come_first_among_10_000_games(visit):
    game = random_game(Board(GOMOKU), 40, seed=0)
    win, draw, loss = (
        Record(game, "ann", "bob", outcome=outcome)
        for outcome in (Outcome.X_WINS, Outcome.DRAW, Outcome.O_WINS)
    )
    result = attrs.evolve(played("ann", "bob"), records=(*[win] * 9998, draw, loss))
    page = visit(result.save)
    page.click("#ranking button:has-text('ann')")
    assert texts(page, ".game .badge")[:3] == ["lost", "drew", "won"]
    assert texts(page, "#listed, #summary h3") == ["1\u201350 of 10000", "O wins"]
    page.keyboard.press("ArrowLeft")
    assert numbered_cells(page, 15) == game.moves[:-1]
    page.select_option("#player", "bob")
    assert set(texts(page, ".game .badge")) == {"lost"}
    assert page.locator("*").count() < 2000


def test_a_games_number_on_the_page_is_its_number_in_the_file(visit, tmp_path):
    path, players = tmp_path / "games.jsonl", [STRATEGIES["medium"], STRATEGIES["easy"]]
    options = {"games": 3, "seed": 1, "save": path, "resume": True}
    tournament(players, **options)
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join([lines[7], lines[7], lines[2]]))
    result = tournament(players, **options)
    shown = visit(result.save).evaluate("games.map(one => [one.number, one.moves])")
    saved = records.load(path)
    assert [list(saved[number - 1].game.moves) for number, _ in shown] == [one[1] for one in shown]
    assert sorted(number for number, _ in shown) == [1, *range(3, 14)]


def test_a_class_of_12_fits_a_laptops_screen(visit):
    page = visit(played(*(f"a-long-name-{number}" for number in range(13)), games=1).save)
    page.set_viewport_size({"width": 1024, "height": 768})
    card = page.locator(".table:has(#cross-table)")
    assert card.evaluate("one => one.scrollWidth <= one.clientWidth")


def test_whoever_was_left_out_has_an_empty_row_in_the_standings(tmp_path):
    attrs.evolve(played("ann", "bob"), failures={"=cy": "why"}).save(tmp_path / "standings.csv")
    assert (tmp_path / "standings.csv").read_text().splitlines()[3:] == [",'=cy" + "," * 9]


def test_no_cell_of_the_standings_is_a_formula(tmp_path):
    result = played("ann", "bob")
    names = ["=1+1", "+1", "-x", "@A1", " =x", "\t=x", "a;=x", "\uff1dx", "Zo\u00eb-b, jr"]
    best = result.ranking[0]
    ranking = tuple(attrs.evolve(best, name=name) for name in names)
    attrs.evolve(result, ranking=ranking).save(tmp_path / "standings.csv")
    with (tmp_path / "standings.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == [
        *("'=1+1", "'+1", "'-x", "'@A1", "' =x", "'\t'=x", "a;'=x", "'\uff1dx", names[-1])
    ]
    assert {row["rank"] for row in rows} == {"1"}
    assert (float(rows[0]["elo"]), int(rows[0]["wins"])) == (round(best.elo, 1), best.wins)
    assert float(rows[0]["score_low"]) < float(rows[0]["score"]) == round(float(best.score), 4)


def test_a_page_marks_the_points_that_renju_forbids_now(visit):
    page = visit(replay(Game.parse("f8 a1 g8 c1 h6 e1 h7 g1", shape=Shape.parse("renju"))))
    assert "rule: renju" in page.inner_text("#summary")
    assert "Forbidden to X: h8" in page.inner_text("#now")
    assert page.locator("#board .forbidden").count() == 1
    page.keyboard.press("ArrowLeft")
    assert page.locator("#board .forbidden").count() == 0


def test_a_page_names_columns_under_gravity(visit):
    page = visit(replay(Game(Board(Shape.parse("connect4")), [39, 32, 40])))
    assert texts(page, ".move") == ["1. 4", "2. 4", "3. 5"]
    assert "X in column 5" in page.inner_text("#now")


def test_a_page_shows_a_misere_line_as_the_losers(visit):
    page = visit(replay(Game(Board(Shape.parse("3x3:misere")), WON.game.moves)))
    assert (page.locator(".losing").count(), page.locator("#board .winning").count()) == (1, 0)
    assert "X has the line, and loses" in page.inner_text("#now")


def test_a_player_with_no_opponent_has_a_row(tmp_path):
    tournament([STRATEGIES["hard"]], seconds=30).save(path := tmp_path / "marks.csv")
    rows = list(csv.reader(path.read_text().splitlines()))[1:]
    assert [row[:3] for row in rows] == [["", "hard", ""]]


def reviewed(record, *remarks, scores=()):
    review = Postmortem(record.game, (), 0, remarks, None)
    return replay(record, postmortems=[attrs.evolve(review, scores=scores)])


def test_the_graph_shows_each_score_and_leads_to_its_move(visit):
    page = visit(reviewed(OPEN, scores=(0.5, 1.0, 0.25, 0.0)))
    points = page.eval_on_selector(
        "#graph .curve",
        "one => [...one.points].map(at => at.matrixTransform(one.getScreenCTM()))"
        ".map(at => [at.x, at.y])",
    )
    top, bottom = points[1][1], points[3][1]
    assert top < bottom
    assert [round((bottom - y) / (bottom - top), 2) for _, y in points] == [0.5, 1, 0.25, 0]
    for number, score in (2, "25%"), (0, "50%"), (1, "100%"), (3, "0%"):
        page.mouse.click(points[number][0] - 3, top)
        assert texts(page, "#counter, #score") == [f"Move {number} of 3", score]
    assert visit(reviewed(OPEN)).is_hidden("#graph")
    assert visit(replay(WON)).inner_text("#score") == "100%"


@pytest.mark.parametrize(
    ("outcome", "ending", "lead", "reasons"),
    [
        (Outcome.O_WINS, "error", "Move 2: ", ["ann (X) forfeited"]),
        (Outcome.O_WINS, "resigned", "Move 2: ", []),
        (Outcome.X_WINS, "time", "Lost at move 2: ", ["bob (O) forfeited"]),
    ],
)
def test_only_the_loser_lost_at_a_move(visit, outcome, ending, lead, reasons):
    page = visit(replay(Record(Game(moves=[1, 4]), "ann", "bob", outcome=outcome, ending=ending)))
    assert (texts(page, ".remark b"), texts(page, "#summary .text")) == ([lead], reasons)


def test_a_forfeit_names_the_player_and_the_point(visit, tmp_path):
    path = write_bot(tmp_path, "bob", "return 5", when="True")
    bob = Registry.builtin().resolve(str(path), trusted=True, isolated=True)
    result = tournament([STRATEGIES["medium"], bob], seconds=30, games=1, seed=1)
    [reason] = texts(visit(result.save, "#player=bob&result=O"), "#summary .text")
    assert reason.startswith("bob (X) forfeited: it offered b2 (cell 5), which is not a legal move")


def test_a_tournaments_own_tags_are_not_shown(visit):
    record = played("ann", "bob").records[0]
    record = attrs.evolve(record, tags={**record.tags, "opening": "2", "event": "Club night"})
    assert texts(visit(replay(record)), "dt") == ["Moves given as the opening", "event"]
    assert texts(visit(replay(Record(WON.game, tags={"game": "3"}))), "dt") == ["game"]


def test_the_legend_has_the_signs_that_the_game_can_show(visit):
    assert texts(visit(replay(WON)), "#legend b:visible") == ["?", "?!"]
    assert texts(visit(replay(FULLY_DESCRIBED)), "#legend b:visible") == ["*"]


def test_the_turning_point_leads_and_a_position_with_no_score_is_a_gap(visit):
    remarks = Remark(1, Mark.X, 113, 1, None, None), Remark(2, Mark.O, 129, 2, None, None)
    lost_at = Remark(3, Mark.O, 145, None, None, Outcome.X_WINS)
    review = Postmortem(OPEN.game, (), 3, remarks, lost_at, scores=(0.5, 0.3, 0.9, 1))
    object.__setattr__(review, "_gaps", frozenset({0}))
    page = visit(replay(OPEN, postmortems=[review]))
    assert "The game turned at move 2: " in texts(page, ".remark")[0]
    assert "The loss is proved from move 3." in texts(page, "#review p")[0]
    assert len(page.get_attribute("#graph .curve", "points").split()) == 3
    page.click("#first")
    assert texts(page, "#score") == ["unknown"]
