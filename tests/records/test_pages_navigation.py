"""Finding a game on a page, and finding it again: filters, the address, keys and phones."""

import attrs
import pytest
from page_helpers import PHONE, fits_a_phone, played, replay, texts
from playwright.sync_api import expect
from sample_records import GOMOKU, random_game

from tttcore import Board, Forfeit, Outcome
from tttcore.records import Record

GAME = random_game(Board(GOMOKU), 40, seed=0)
GAMES = [
    Record(GAME, "bot1", "bot10", outcome=Outcome.X_WINS),
    Record(GAME, "bot10", "A & b=c", outcome=Outcome.X_WINS),
    Record(GAME, "A & b=c", "bot1", outcome=Outcome.X_WINS, ending="time"),
    Record(GAME, "bot1", "bot10", outcome=Outcome.O_WINS),
    Record(GAME, "bot10", "bot1", outcome=Outcome.DRAW),
    Record(GAME, "bot1", "bot1", outcome=Outcome.O_WINS),
    *[Record(GAME, "cy", "dee")] * 60,
]


def listed(page):
    return [int(text.split()[0][1:]) for text in texts(page, ".game small")]


def shows(page, number, move):
    expect(page.locator(".game[aria-current] small")).to_contain_text(f"#{number} ")
    expect(page.locator("#counter")).to_have_text(f"Move {move} of 40")


def test_a_reload_keeps_the_game_the_move_and_the_filter(visit):
    page = visit(replay(GAMES))
    page.select_option("#player", "A & b=c")
    page.click(".game >> nth=1")
    page.click(".move >> nth=12")
    page.keyboard.press("ArrowLeft")
    page.reload()
    shows(page, 3, 12)
    assert (page.input_value("#player"), listed(page)) == ("A & b=c", [2, 3])


def test_a_link_opens_at_its_game_or_says_that_there_is_none(visit):
    page = visit(replay(GAMES), "#game=60&move=12")
    shows(page, 60, 12)
    page.evaluate("location.hash = 'game=7&move=nonsense'")
    shows(page, 7, 40)
    page = visit(replay(GAMES), "#game=99&player=<b>")
    assert (page.is_visible("#no-such-game"), page.is_visible("#board")) == (True, False)
    assert (page.input_value("#player"), texts(page, "#listed")) == ("<b>", ["None found"])


def test_back_undoes_a_game_or_a_search_but_not_a_step(visit):
    page = visit(replay(GAMES))
    page.click(".game >> nth=6")
    page.click("#back")
    page.click("#back")
    page.locator("#search").press_sequentially("bot10")
    page.click(".game >> nth=1")
    visit(replay([]))
    for number in 2, 1:
        page.go_back()
        shows(page, number, 40)
        assert (page.input_value("#search"), listed(page)) == ("bot10", [1, 2, 4, 5])
    page.go_back()
    shows(page, 7, 38)
    assert (page.input_value("#search"), len(listed(page))) == ("", 50)


def test_filters_by_player_and_by_result(visit):
    page = visit(replay(GAMES))
    for words, found in ("BOT1", [1, 3, 4, 5, 6]), ("a & b=c", [2, 3]), ("bot b=", [2, 3]):
        page.fill("#search", words)
        assert listed(page) == found
    page.fill("#search", "")
    for name, value, found in (
        ("player", "bot1", [3, 4, 5, 1, 6]),
        ("result", "lost", [3, 4]),
        ("against", "bot10", [4]),
        ("result", "won", [1]),
        ("player", "", [1, 2, 4, 5]),
        ("result", "draw", [5]),
        ("result", "X", [1, 2]),
        ("against", "", [1, 2, 3]),
        ("result", "forfeit", [3]),
    ):
        page.select_option(f"#{name}", value)
        assert listed(page) == found, (name, value)


@pytest.mark.parametrize("key", ["Home", "End"])
def test_the_filters_keep_their_keys(visit, key):
    page = visit(replay(GAMES), "#search=bot&move=12")
    page.focus("#search")
    page.eval_on_selector("#search", "one => one.setSelectionRange(1, 1)")
    page.keyboard.press(key)
    assert page.eval_on_selector("#search", "one => one.selectionStart") == 3 * (key == "End")
    shows(page, 1, 12)
    page.press("#against", key)
    assert page.input_value("#against") == ("dee" if key == "End" else "")


def test_on_a_phone_the_board_comes_into_sight(visit):
    page = visit(replay(GAMES))
    page.set_viewport_size(PHONE | {"height": 480})
    for target, top in (".move >> nth=38", 9999), (".game >> nth=0", 0):
        page.evaluate(f"scrollTo(0, {top})")
        page.click(target)
        expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)


def test_a_tournaments_link_shows_the_board_and_names_are_whole(visit):
    result = played(*(f"{'w' * 28}{number}" for number in range(3)))
    page = visit(result.save, "#game=7&move=2")
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)
    assert fits_a_phone(page)
    are_cut = "all => all.map(one => one.scrollWidth > one.clientWidth)"
    assert set(page.eval_on_selector_all(".player, .game, .words button", are_cut)) == {False}
    page.click("#ranking button >> nth=1")
    page.reload()
    assert page.input_value("#player") == result.ranking[1].name


def test_the_search_box_takes_only_names_and_game_numbers(visit):
    pairs = ("Ann Lee", "Max"), ("Max", "Ann Lee"), ("Ann", "Max"), ("Ann Lee", "Maxine")
    named = [Record(GAME, *pair) for pair in (*pairs, ("bot2070", ""))]
    page = visit(replay([*GAMES[:6], *named, *[Record(GAME)] * 200]))
    assert page.get_attribute("#search", "placeholder") == "Names or game number"
    for words, found in (
        ("Ann Lee Max", [7, 8]),
        (" max  ANN lee ", [7, 8]),
        ("maxi", [10]),
        ("207", [207]),
        ("#207", [207]),
        ("1", [1]),
        ("bot1 4", [4]),
        ("bot1 2", []),
        ("O wins", []),
        ("bot1 lost", []),
        ("unfinished", []),
        ("undefined", []),
    ):
        page.fill("#search", words)
        assert listed(page) == found, words


def test_names_win_over_numbers_however_they_are_typed(visit):
    pairs = (
        ("Team 1", "Group 2"),
        ("Team 1", "Team 3"),
        ("Team 2", "Team 1"),
        ("Zo\u00eb", "Team 2"),
    )
    page = visit(replay([Record(GAME, *pair) for pair in (*pairs, ("Lee, S\u00f8ren", "Zoe"))]))
    for words, found in (
        ("Team 2", [3, 4]),
        ("#2", [2]),
        ("2", [1, 3, 4]),
        ("4", [4]),
        ("Team 4", []),
        ("team 2 #4", [4]),
        ("Team 1 vs. Team 2", [3]),
        ("zoe,team 2", [4]),
        ("Soren Lee vs ZO\u00cb", [5]),
    ):
        page.fill("#search", words)
        assert listed(page) == found, words


@pytest.mark.parametrize("width", [1280, 390])
def test_the_focus_is_never_dropped_or_out_of_sight(visit, width):
    def stays_in_sight():
        expect(page.locator(":focus")).to_be_in_viewport(ratio=0.5)

    page = visit(replay(GAMES))
    page.set_viewport_size({"width": width, "height": 480})
    for target, *keys in (
        ("#later-games", "Enter", "Enter"),
        (".game >> nth=3", "Enter"),
        (".move >> nth=38", "Enter", "Home", "ArrowRight"),
        (".move >> nth=39", *["ArrowLeft"] * 4),
    ):
        page.focus(target)
        for key in keys:
            page.keyboard.press(key)
            stays_in_sight()
    page.focus(".move >> nth=0")
    page.go_back()
    stays_in_sight()


def test_a_players_forfeits_leave_out_the_opponents(visit):
    pairs = ("ann", "bob"), ("bob", "ann"), ("ann", "ann")
    games = [
        Record(GAME, *pair, outcome=outcome, ending="time")
        for outcome in (Outcome.X_WINS, Outcome.O_WINS)
        for pair in pairs
    ]
    page = visit(replay(games), "#result=forfeit")
    for player, found in ("ann", [2, 4, 3, 6]), ("bob", [1, 5]), ("", [1, 2, 3, 4, 5, 6]):
        page.select_option("#player", player)
        assert listed(page) == found, player


@pytest.mark.parametrize(
    ("address", "target"),
    [
        ("#game=7", "#board"),
        ("#player=bot1", "#picker"),
        ("#player=nobody", "#listed"),
        ("#game=9999", "#no-such-game"),
    ],
)
def test_a_link_into_a_report_scrolls_to_what_it_names(visit, address, target):
    page = visit(played(*(f"bot{number}" for number in range(12)), games=1).save)
    page.set_viewport_size({"width": 390, "height": 480})
    expect(page.locator(target)).not_to_be_in_viewport()
    page.evaluate("address => { location.hash = address }", address)
    expect(page.locator(target)).to_be_in_viewport(ratio=0.99)
    url = page.url
    page.goto("about:blank")
    page.goto(url)
    expect(page.locator(target)).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("width", [320, 390, 768, 970])
def test_any_screen_shows_every_count_and_whole_words(visit, width):
    result = played("ann", "a-student-with-a-long-name", "cy")
    reason = "ModuleNotFoundError: in choose_move_with_alpha_beta, no module is named numpy"
    result = attrs.evolve(
        result,
        ranking=tuple(attrs.evolve(one, wins=10_000, losses=10_000) for one in result.ranking),
        forfeits=(Forfeit("a-student-with-a-long-name", "error", 2, reason),),
        failures={"another-student-with-a-long-name": reason},
    )
    page = visit(result.save)
    page.set_viewport_size({"width": width, "height": 844})
    are_cut = "all => all.map(one => one.scrollWidth > one.clientWidth)"
    cards = ".table:has(#ranking, #forfeits, #left-out)"
    assert set(page.eval_on_selector_all(f"{cards}, #ranking :is(th, td)", are_cut)) == {False}
    broken_words = r"""cells => cells.flatMap(({firstChild: text}) =>
        [...text.data.matchAll(/\w+/g)].filter(word => {
            const range = new Range();
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            return range.getClientRects().length > 1;
        }))"""
    assert page.eval_on_selector_all(".reason, #forfeits td:nth-child(2)", broken_words) == []
