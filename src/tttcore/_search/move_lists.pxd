cimport cython
from tttcore._base.memory cimport Memory

@cython.final
cdef class MoveLists:
    cdef Memory _memory
    cdef int _most_moves, rank
    cdef int *_keys
    cdef int *counts

    cdef void add(self, int ply, int cell, int rank) noexcept nogil
    cdef int pop(self, int ply) noexcept nogil
