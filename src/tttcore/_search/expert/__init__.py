"""The search behind `expert`. docs/internals/expert.md says how its modules fit together."""

from tttcore._base.builds import prefer_compiled

prefer_compiled(__name__, __path__)
