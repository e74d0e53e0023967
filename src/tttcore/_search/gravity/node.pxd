from tttcore._base.intrinsics cimport Mask

cdef struct Node:
    Mask mine, taken, their_threats, my_lines, my_pairs, their_lines, their_pairs
    Mask moves, key, dead, made
    int free, sign, target, low, high, cell, rank
