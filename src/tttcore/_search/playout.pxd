cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._search.budget cimport Budget
from tttcore._search.state cimport State

cdef Mask _MULTIPLIER, _INCREMENT, _ALL_BITS

@cython.final
cdef class Playouts:
    cdef State _state
    cdef Budget _budget
    cdef Mask _seed
    cdef readonly int results[3]

    cdef inline int below(self, int count) noexcept nogil
    cdef inline int count_game(self) except -1 nogil
    cpdef tally(self, int games)
    cdef int play(self, bint avoids_losing) except -2 nogil
    cdef inline int _draw(self, bint avoids_losing) except -2 nogil
    cdef inline bint _can_play(self, int cell, bint avoids_losing) except -1 nogil
