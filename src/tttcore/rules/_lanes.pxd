cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._base.memory cimport Memory

cdef class Lanes:
    cdef readonly int width, height, k, size
    cdef Memory memory
    cdef unsigned char *cells
    cdef unsigned char *lane_of
    cdef unsigned char *place_of
    cdef Mask *inside
    cdef Mask *marks
    cdef int steps[4]

    cdef inline void _locate(self, int cell, int direction, int lane, int distance) noexcept
    cdef inline void toggle(self, int side, int cell) noexcept nogil
    cdef inline Mask free_in(self, int lane) noexcept nogil
    cdef inline int row_length(self, int side, int cell, int direction) noexcept nogil
    cdef inline bint makes_line(self, int side, int cell, int longest) noexcept nogil
    cdef int foul(self, int cell) noexcept nogil
    cdef inline bint _may_be_foul(self, int cell) noexcept nogil
    @cython.locals(found=Mask)
    cdef inline Mask _fives(self, int at, Mask added) noexcept nogil
    cdef inline Mask _straight_fours(self, int at) noexcept nogil
    cdef bint _is_three(self, int cell, int direction) noexcept nogil
    @cython.locals(xs=bytes, os=bytes)
    cpdef set_marks(self, x, o)

cdef bint _is_straight(Mask fives) noexcept nogil
