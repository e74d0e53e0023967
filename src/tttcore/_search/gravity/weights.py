"""The weights under gravity, as tests/tuning/fit_gravity.py writes them."""

ORDER = (
    (36, -6, 7, 30, -17, 80, 83, 112, 131, 130, 40, 100),
    (30, 20, 23, 13, -23, 56, 106, 103, 110, 151, 30, 97),
)
"""For `NullWindowSearch._rank`, by the parity of the free cells."""

EVALUATION = (5, 7, 12, 16, 47, 33)
"""For `expert`, where 40 points are one unit of log-odds. See `GravitySearch.features`."""
