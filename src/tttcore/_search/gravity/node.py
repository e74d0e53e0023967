"""A node of `null_window`. Compiled, it is the struct in node.pxd."""


class Node:
    """Where a move leads after any forced replies. Its mover cannot win at once."""

    mine = taken = their_threats = free = 0
    # The masks of the lines on which each side has one or more marks, and two or more.
    my_lines = my_pairs = their_lines = their_pairs = 0
    moves = 0  # those that do not lose at once
    sign = 0  # 1 if it has the same mover as its parent, and -1 if not
    target = low = high = 0  # what its own value must reach, and the bounds on that value
    key = dead = 0  # where the table has it
    cell = made = rank = 0  # the move's bit, the threats that its side then had, and its rank
