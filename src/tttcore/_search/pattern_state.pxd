cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._search.state cimport State

cdef class PatternState(State):
    cdef int reach
    cdef short *counts
    cdef unsigned char *codes
    cdef unsigned char *_remembered
    cdef unsigned char *_code_of
    cdef unsigned char *_threat_of

    cdef inline int threat_at(self, int side, int cell) noexcept nogil
    cdef inline int threats(self, int side, int threat) noexcept nogil
    cdef inline int block(self) noexcept nogil
    cdef void play(self, int cell) noexcept nogil
    cdef void undo(self) noexcept nogil
    cdef inline void _copy(self, int to, int source) noexcept nogil
    cdef inline void _add_mark(self, int side, int cell) noexcept nogil
    cdef inline void _change(self, int cell, int old, int new) noexcept nogil
    cdef inline void _change_pattern(self, int side, int cell, int old, int new) noexcept nogil
    cdef inline void _set_code(self, int side, int cell, int code) noexcept nogil
    cdef inline bint _is_forbidden(self, int cell) noexcept nogil
    @cython.locals(is_foul=bint)
    cdef void _correct_x_codes(self) noexcept nogil
    cdef inline int patterns_at(self, Mask x, Mask o, Mask inside, int place) noexcept nogil
    cdef inline int _around(self, Mask marks, int place) noexcept nogil
    cdef int _work_out(self, Mask x, Mask o, Mask inside, int place) noexcept nogil
    @cython.locals(ways=int, last_gap=Mask)
    cdef int _pattern(self, int side, Mask own, Mask room, int place) noexcept nogil
