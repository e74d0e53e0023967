cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._search.budget cimport Budget
from tttcore._search.gravity.node cimport Node
from tttcore._search.table cimport Table

@cython.final
cdef class Bitboard:
    cdef readonly int width, height, size
    cdef readonly list move_at
    cdef readonly dict index_of
    cdef readonly Mask cells, bottom, top
    cdef readonly Mask columns[25]
    cdef int steps[3]
    cdef Mask own_rows[2]
    cdef Mask lines_along_own_rows[2]
    cdef Mask lines_through[64]

    @cython.locals(mine=Mask, taken=Mask, own=Mask, both=Mask)
    cpdef tuple masks_of(self, position)
    cpdef Mask threats(self, Mask marks, Mask taken) noexcept nogil
    cpdef Mask legal_moves(self, Mask taken) noexcept nogil
    cpdef Mask safe_moves(self, Mask taken, Mask their_threats) noexcept nogil
    cdef inline Mask line_starts(self, Mask cells, int step) noexcept nogil
    @cython.locals(live=Mask)
    cdef Mask live_cells(self, Mask mine, Mask taken) noexcept nogil
    cdef inline Mask up_to(self, Mask cells) noexcept nogil
    @cython.locals(image=Mask)
    cpdef Mask mirrored(self, Mask bits) noexcept nogil

@cython.final
cdef class NullWindowSearch:
    cdef Bitboard _board
    cdef Budget _budget
    cdef Table _table
    cdef Mask _expanded
    cdef int _weights[24]
    cdef int _history[128]
    cdef Node _nodes[900]
    cdef short _order[900]

    cpdef int bound(self, Mask mine, Mask taken, int target) except -100
    @cython.locals(weights=list)
    cpdef list features(self, Mask mine, Mask taken, Mask move)
    cdef void _set_up(self, Node *node, Mask mine, Mask taken) noexcept nogil
    cdef inline int _bound_of(self, Node *node, int spare) except -100 nogil
    @cython.locals(low=int, high=int)
    cdef int _expand(self, Node *node, int first) except -100 nogil
    cdef inline void _play(self, Node *node, Mask move, Node *after) noexcept nogil
    cdef inline void _settle(self, Node *node, int sign, int target) noexcept nogil
    @cython.locals(their_lines=Mask)
    cdef inline int _follow_up_bound(self, Node *node) noexcept nogil
    @cython.locals(is_early=bint)
    cdef inline void _set_key(self, Node *node) noexcept nogil
    @cython.locals(data=int)
    cdef inline void _look_up(self, Node *node) noexcept nogil
    cdef inline void _sort(self, Node *node, int first, int end) noexcept nogil
    @cython.locals(rank=int)
    cdef inline int _rank(self, Node *node, int cell, Mask threats) noexcept nogil
    cdef inline void _note_cutoff(self, Node *node, int first, int place) noexcept nogil

cdef bint _is_settled(Node *node) noexcept nogil
cdef int _settled_bound(Node *node) noexcept nogil
