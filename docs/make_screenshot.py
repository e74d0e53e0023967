"""Draw the manual's picture of `tttcli play --tui`: run `python docs/make_screenshot.py`."""

import asyncio
import re
from pathlib import Path

from tttcli._app import App
from tttcli._lookup import PluginOptions
from tttcli._play.screen.app import ScreenApp
from tttcli._play.series import Series
from tttcli._play.setup import GameSetup, PlayOptions
from tttcore import Shape


async def screenshot() -> str:
    app = App(PluginOptions(installed=False, extra=()))
    given = {"o": "hard", "shape": Shape.parse("connect4"), "seed": 1, "odds": True, "tui": True}
    options = PlayOptions(**given)
    screen = ScreenApp(app.lookup, options, GameSetup(app, options), Series(print))
    async with screen.run_test(size=(96, 31)) as pilot:
        for column in "43524":
            await pilot.press(column, "enter")
            await pilot.pause(1)
        await pilot.press("ctrl+t")
        await pilot.pause(6)
        return screen.export_screenshot()


def self_contained(svg: str) -> str:
    """Use the reader's own fonts, where Textual's export would fetch one."""
    svg = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", svg, flags=re.DOTALL)
    fonts = '"DejaVu Sans Mono", Menlo, Consolas'
    return re.sub(r"\s*\n\s*", "\n", svg.replace("Fira Code", fonts))


if __name__ == "__main__":
    Path(__file__).with_name("screen.svg").write_text(
        self_contained(asyncio.run(screenshot())), encoding="utf-8"
    )
