cimport cython
from tttcore._base.intrinsics cimport *
from tttcore.rules._lanes cimport Lanes

cdef class State(Lanes):
    cdef readonly int side, ply, free, open_count, line_result
    cdef readonly Mask key, check
    cdef readonly bint has_gravity, has_fouls, is_refereed
    cdef int longest[2]
    cdef short *open_cells
    cdef short *_open_place
    cdef short *moves
    cdef Mask *_numbers
    cdef object _root
    cdef dict _asked

    cdef void play(self, int cell) noexcept nogil
    cdef void undo(self) noexcept nogil
    cpdef list line(self)
    cpdef encode(self, block, int row)
    cdef inline void _set_open(self, int place, int cell) noexcept nogil
    cdef inline void _hash(self, int side, int cell) noexcept nogil
    cdef inline Mask key_after(self, int cell) noexcept nogil
    cdef int allows(self, int cell) except -1 nogil
    cdef int result_of(self, int cell) except -2 nogil
    cdef int has_move(self) except -1 nogil
    cdef int winning_cell(self, int side) noexcept nogil
    cdef tuple _for_referee(self)
