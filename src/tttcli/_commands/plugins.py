"""`tttcli plugins`."""

import click

import tttcore
from tttcli._app import App, json_option, with_app
from tttcli._render.text import plain, table


@click.command()
@json_option
@with_app
def plugins(app: App, as_json: bool) -> None:
    """List the strategies, estimators and plugins that failed."""
    registry = app.catalog.registry
    listing = tttcore.as_json(registry)
    if as_json:
        app.console.json(listing)
        return

    sections = {}
    for kind in ("strategies", "estimators"):
        rows = []
        for one in listing[kind]:
            origin = "" if one["plugin"] == "builtin" else f" [from {one['plugin']}]"
            rows.append(
                [
                    one["name"],
                    "exact" if one["exact"] else "sampled",
                    plain(one["summary"] + origin),
                ]
            )
            if options := one.get("options"):
                shown = ", ".join(f"{name}={value}" for name, value in options.items())
                rows.append(["", "", plain(f"Options: {shown}")])
        sections[kind] = table(rows, "lll")
    if registry.problems:
        sections["problems"] = table([[plain(str(one))] for one in registry.problems], "l")
    app.console.say(
        "\n\n".join(
            f"{click.style(kind.title(), bold=True)}\n{text}" for kind, text in sections.items()
        )
    )
