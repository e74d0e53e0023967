"""Loads the pages' Jinja2 templates, which escape every value by default."""

import functools
from typing import TYPE_CHECKING

from tttcore._base.text import counted, percent

if TYPE_CHECKING:
    import jinja2


@functools.cache
def template(package: str, name: str) -> "jinja2.Template":
    """The template in `package`'s folder. It can extend and include the files of this one."""
    import jinja2  # slow to load, and only pages need it

    folders = [jinja2.PackageLoader(one, ".") for one in (package, "tttcore.records._page")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(folders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(counted=counted, percent=percent, formatted=format)
    return environment.get_template(name)
