cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._base.memory cimport Memory
from tttcore._search.budget cimport Budget
from tttcore._search.line_weights cimport LineWeights
from tttcore._search.move_lists cimport MoveLists
from tttcore._search.state cimport State
from tttcore._search.table cimport Table

cdef class AlphaBeta:
    cdef readonly int move, depth
    cdef readonly double value
    cdef public object value_after
    cdef State state
    cdef readonly Budget budget
    cdef LineWeights lines
    cdef MoveLists _lists
    cdef Memory _memory
    cdef Table _table
    cdef list _root_moves
    cdef int _value_count
    cdef int *_history
    cdef double *_values

    cdef double evaluate(self) except? -1 nogil
    @cython.locals(cell=int)
    cpdef list line(self)
    cdef double _try_move(self, int cell, double alpha) except? -1
    cdef inline double after(self, int cell, int depth, double alpha, double beta) except? -1 nogil
    @cython.locals(first=int, is_low=bint, is_high=bint, is_enough=bint)
    cdef double search(self, int depth, double alpha, double beta) except? -1 nogil
