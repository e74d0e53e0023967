"""The libraries that a plain install leaves out."""

import importlib


def require(module: str, *, extra: str) -> None:
    """Import `module`, or say how to install the `extra` that holds it."""
    try:
        importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f'this needs {module}: run `pip install ".[{extra}]"` in the checkout of tttcore',
            name=error.name,
        ) from error
