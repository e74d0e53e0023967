"""`tttcli plugins`."""

import click

from tttcli._app import App, json_option, with_app
from tttcli._text import plain, table
from tttcore import Estimator, Strategy


@click.command()
@json_option
@with_app
def plugins(app: App, as_json: bool) -> None:
    """List the strategies, the estimators, and any plugin that failed."""
    registry, say = app.catalog.registry, app.console.say
    groups: dict[str, list[Strategy | Estimator]] = {
        "strategies": [*registry.strategies.values()],
        "estimators": [*registry.estimators.values()],
    }
    if as_json:
        document: dict[str, object] = {
            kind: [
                {
                    "name": one.name,
                    "summary": one.summary,
                    "exact": one.is_exact,
                    "plugin": registry.plugin_of(one),
                }
                for one in offerings
            ]
            for kind, offerings in groups.items()
        }
        document["problems"] = [
            {"plugin": one.plugin, "source": one.source, "reason": one.reason}
            for one in registry.problems
        ]
        app.console.json(document)
        return

    def row(one: Strategy | Estimator) -> list[str]:
        plugin = registry.plugin_of(one)
        origin = "" if plugin == "builtin" else f" [from {plugin}]"
        return [one.name, "exact" if one.is_exact else "sampled", plain(one.summary + origin)]

    sections = {kind: table([*map(row, offerings)], "lll") for kind, offerings in groups.items()}
    if registry.problems:
        sections["problems"] = table([[plain(str(one))] for one in registry.problems], "l")
    say("\n\n".join(f"{click.style(k.title(), bold=True)}\n{v}" for k, v in sections.items()))
