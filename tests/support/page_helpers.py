"""Writing and reading pages, for the tests in a browser."""

from tttcore import Strategy, records, tournament

PHONE = {"width": 320, "height": 640}


def replay(games, **options):
    return lambda path: records.save(games, path, **options)


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def numbered_cells(page, width):
    """The cell that each move's number is drawn in, in the order of the numbers."""
    found = page.eval_on_selector_all(
        "#board > .number",
        "all => all.map(one => [one.textContent, one.getAttribute('x'), one.getAttribute('y')])",
    )
    cells = {int(n): int(float(y)) * width + int(float(x)) + 1 for n, x, y in found if n}
    return tuple(cells[number] for number in range(1, len(cells) + 1))


def fits_a_phone(page):
    page.set_viewport_size(PHONE)
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def played(*names, games=4):
    """Each player takes the first free cell, but the first player takes any."""
    players = [Strategy.sampled(lambda b, c: c.rng.choice(b.legal_moves), name=names[0])]
    players += [Strategy.sampled(lambda b, c: b.legal_moves[0], name=name) for name in names[1:]]
    return tournament(players, games=games, seed=1)
