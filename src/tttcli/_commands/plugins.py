"""`tttcli plugins`."""

from typing import Any

import click

import tttcore
from tttcli._app import App, with_app
from tttcli._options import json_option
from tttcli._render.text import table
from tttcore._base.builds import why_not_compiled
from tttcore._base.text import plain


@click.command()
@json_option
@with_app
def plugins(app: App, as_json: bool) -> None:
    """List the strategies, estimators, adapters and plugins that failed.

    Each entry is marked as exact or sampled, and shows its options. An exact strategy states the
    chance of each of its moves, and a sampled one picks a move. It also says whether the
    searches are compiled, and if not, why.
    """
    registry = app.lookup.registry
    listing = tttcore.as_json(registry)
    if as_json:
        app.console.json(listing)
        return

    sections = {}
    for kind in ("strategies", "estimators"):
        rows = []
        for one in listing[kind]:
            method = "exact" if one["exact"] else "sampled"
            rows.append([one["name"], method, _summary(one)])
            if options := one.get("options"):
                shown = ", ".join(f"{name}={value}" for name, value in options.items())
                rows.append(["", "", plain(f"Options: {shown}")])
        sections[kind] = table(rows, "lll")
    adapters = [[one["name"], _summary(one)] for one in listing["adapters"]]
    sections["adapters"] = table(adapters, "ll")
    sections["searches"] = (
        f"  The searches are not compiled: {plain(why)}."
        if (why := why_not_compiled())
        else "  The searches are compiled."
    )
    if registry.problems:
        sections["problems"] = table([[plain(str(one))] for one in registry.problems], "l")
    app.console.say(
        "\n\n".join(
            f"{click.style(kind.title(), bold=True)}\n{text}" for kind, text in sections.items()
        )
    )


def _summary(entry: dict[str, Any]) -> str:
    origin = "" if entry["plugin"] == "builtin" else f" [from {entry['plugin']}]"
    return plain(entry["summary"] + origin)
