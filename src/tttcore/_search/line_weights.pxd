cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._base.memory cimport Memory
from tttcore._search.state cimport State

@cython.final
cdef class LineWeights:
    cdef State state
    cdef Memory _memory
    cdef int count
    cdef int totals[2]
    cdef int gaps[2]
    cdef int *weights
    cdef int *_weight_of
    cdef short *starts
    cdef short *cell_gaps

    cdef inline Mask gap(self, int side, int number) noexcept nogil
    cdef inline int cell_of(self, int number, Mask gap) noexcept nogil
    cdef void weigh(self) noexcept nogil
    cpdef list by_cell(self, int mine, int theirs)
