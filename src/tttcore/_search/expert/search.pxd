cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._search.budget cimport Budget
from tttcore._search.expert.move_order cimport MoveOrder
from tttcore._search.pattern_state cimport PatternState
from tttcore._search.table cimport Table
from tttcore._search.threats cimport Fours

@cython.final
cdef class Search:
    cdef readonly bint must_defend
    cdef PatternState _state
    cdef Budget _budget
    cdef MoveOrder _order
    cdef Fours _fours
    cdef Table _table
    cdef unsigned char *_reductions

    cpdef try_move(self, int cell, int depth, int alpha, int beta)
    cdef int _after(self, int cell, int depth, int alpha, int beta) except -2000000 nogil
    cdef inline bint _must_defend(self) noexcept nogil
    @cython.locals(must_defend=bint, may_prune=bint, is_deep=bint)
    cdef int _points(self, int depth, int alpha, int beta) except -2000000 nogil
    @cython.locals(is_four=bint, entry=Mask)
    cdef int _best_of(self, int first, bint must_defend, int depth, int alpha, int beta) except -2000000 nogil

cdef int _field(Mask entry, int start, int end) noexcept nogil
