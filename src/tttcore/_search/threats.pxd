cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._search.budget cimport Budget
from tttcore._search.expert.move_order cimport MoveOrder
from tttcore._search.pattern_state cimport PatternState
from tttcore._search.table cimport Table

@cython.final
cdef class Fours:
    cdef PatternState state
    cdef Budget _budget
    cdef Table _failed
    cdef int _weakest, move

    @cython.locals(is_four=bint)
    cdef int plies(self, int fours) except -1 nogil
    @cython.locals(is_crowded=bint, may_draw=bint)
    cdef int _after(self, int cell, int fours) except -1 nogil

@cython.final
cdef class Threats:
    cdef PatternState state
    cdef Budget _budget
    cdef Fours _fours
    cdef MoveOrder _order
    cdef Table _table
    cdef int move
    cdef unsigned char *_threatening

    @cython.locals(is_won=bint)
    cpdef find(self, position)
    @cython.locals(is_won=bint, known=int, left=int, tried=int)
    cdef int _attack(self, int effort) except -1 nogil
    @cython.locals(must_defend=bint, is_wanted=bint)
    cdef int _list_attacks(self, int block) except -1 nogil
    cdef int _threat(self) except -2 nogil
    @cython.locals(has_move=bint)
    cdef int _defend(self, int threat, int effort) except -1 nogil
