cimport cython
from tttcore._search.budget cimport Budget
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
