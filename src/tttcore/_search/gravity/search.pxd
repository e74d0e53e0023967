cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._search.alpha_beta cimport AlphaBeta

cdef class GravitySearch(AlphaBeta):
    cdef readonly int features[12]
    cdef int _weights[6]
    cdef int _threats[50]

    cdef double search(self, int depth, double alpha, double beta) except? -1 nogil
    cdef double evaluate(self) except? -1 nogil
    cdef inline bint _is_own_row(self, int side, int cell) noexcept nogil
    @cython.locals(is_row=bint, marks=int)
    cdef void _count_lines(self, int side) noexcept nogil
    @cython.locals(is_last_mover=bint, own_rows=Mask)
    cdef void _count_threats(self, int side) noexcept nogil
