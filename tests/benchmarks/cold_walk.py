"""The first recursive walk of the 3x3 tree in a process, against OpenSpiel's two ways to walk."""

from functools import partial

from reporting import agree, report
from timing import fresh_process, in_turns

ROUNDS = 11
TIMES_FASTER = 4


def walk_by_children():
    """The same recursion as ours: each move gives a new state."""
    from peers import TIC_TAC_TOE

    def count(state):
        nodes = 1
        for action in state.legal_actions():
            nodes += count(state.child(action))
        return nodes

    return count(TIC_TAC_TOE.new_initial_state())


def cold_walk():
    ours, *peers = in_turns(
        ROUNDS,
        partial(fresh_process, "ours", "walk_recursively"),
        partial(fresh_process, "cold_walk", "walk_by_children", warm=True),  # the import is over
        partial(fresh_process, "peers", "walk_recursively"),
    )
    for way, peer in zip(("child", "apply and undo"), peers, strict=True):
        work, ratio = f"Cold recursion, {way}", peer.seconds / ours.seconds
        agree(work, ours.answer, peer.answer)
        measured = f"{ours.seconds:.4f} s, peer {peer.seconds:.3f} s: {ratio:.1f} times faster"
        report(work, measured, f"{TIMES_FASTER} times", ratio >= TIMES_FASTER)
