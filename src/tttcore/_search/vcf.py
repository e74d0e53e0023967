"""Victory by continuous fours (VCF): each move threatens a line, and the last threatens two."""

from collections.abc import Callable

from tttcore._search.open_lines import OpenLines, State
from tttcore.rules._grid import indexes


def find_vcf(
    lines: OpenLines, state: State, limit: int, spend: Callable[[], None] | None = None
) -> int | None:
    """The first move of a VCF, found within `limit` positions, or None.

    The mover must have no win in one. `spend` is called for each position after the first.
    """
    seen: set[State] = set()

    def search(mine: int, theirs: int, free: int) -> int | None:
        forcing = lines.cells(mine & lines.needing_at_most[2], free)
        if forcing and (threats := lines.wins(theirs, free)):
            # Their threat comes first, so the run goes on only if the block is forcing too.
            forcing &= threats if threats.bit_count() == 1 else 0
        answered = []
        for move in indexes(forcing):
            after = lines.play(mine, theirs, free, move)
            wins = lines.wins(after[1], after[2])
            if wins.bit_count() > 1:
                return move
            answered.append((move, lines.play(*after, wins.bit_length() - 1)))
        for move, following in answered:
            if following not in seen and len(seen) < limit:
                seen.add(following)
                if spend:
                    spend()
                if search(*following) is not None:
                    return move
        return None

    return search(*state)
