"""Sphinx's settings. `nox -s docs` builds the manual in build/docs."""

import inspect
import re

import tttcore

project = "tttcore"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx_click"]
exclude_patterns = ["examples"]

default_role = "code"  # docstrings use Markdown's single backticks
smartquotes = False  # it would turn the -- of an option into a dash
myst_heading_anchors = 3

autodoc_default_options = {
    "members": True,
    "undoc-members": True,
    "show-inheritance": True,
    "inherited-members": "object, BaseException, TTTError, Mistake",  # from all bases but these
}
autodoc_member_order = "bysource"
add_module_names = False
python_use_unqualified_type_names = True
maximum_signature_line_length = 88
toc_object_entries_show_parents = "hide"

html_title = "tttcore"
html_show_copyright = False
html_theme_options = {"page_width": "1100px", "sidebar_width": "260px"}


def add_contents(app, page, source):
    """Make the sidebar from the index's sections and links, so the index stays plain Markdown."""
    if page != "index":
        return
    for section in source[0].split("\n## ")[1:]:
        caption = section.partition("\n")[0]
        pages = "\n".join(re.findall(r"^\| \[.*?\]\((.*?)\.md\)", section, re.MULTILINE))
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"


def tidy_signature(app, what, name, value, options, signature, returned):
    """Leave out private constructors, and the private modules in which public types are defined."""
    if name in ("tttcore.Estimator", "tttcore.Registry", "tttcore.Strategy"):
        return "", None
    if name.startswith("tttcore.learn.") and callable(value):  # NumPy's types fill several lines
        parameters = inspect.signature(value).parameters.values()
        bare = [one.replace(annotation=one.empty) for one in parameters if one.name != "self"]
        return str(inspect.Signature(bare)), None
    private = re.compile(r"~?tttcore(?:\.\w+)*?\._[\w.]+\.(?=\w)")
    return tuple(text and private.sub("", text) for text in (signature, returned))


def hide_private_bases(app, name, value, options, bases):
    public = [
        base for base in bases if "._" not in base.__module__ or hasattr(tttcore, base.__name__)
    ]
    bases[:] = public or [object]


def restore_brackets(app, context, lines):
    """sphinx-click strips the last bracket of a metavar such as WxH[:K]."""
    lines[:] = [re.sub(r"(<\S*\[[^]>]*)>$", r"\1]>", line) for line in lines]


def setup(app):
    app.connect("source-read", add_contents)
    app.connect("autodoc-process-signature", tidy_signature)
    app.connect("autodoc-process-bases", hide_private_bases)
    app.connect("sphinx-click-process-options", restore_brackets)
