cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._search.budget cimport Budget
from tttcore._search.line_weights cimport LineWeights
from tttcore._search.move_lists cimport MoveLists
from tttcore._search.pattern_state cimport PatternState
from tttcore._search.table cimport Table

@cython.final
cdef class ShortWins:
    cdef object _position
    cdef Budget _budget
    cdef PatternState _state
    cdef LineWeights _lines
    cdef MoveLists _lists
    cdef Table _table
    cdef int _refutation

    @cython.locals(cell=int, is_won=bint)
    cpdef list first_moves(self, int moves)
    @cython.locals(is_safe=bint, is_won=bint)
    cdef int _attack_wins(self, int cell, int moves) except -1 nogil
    cdef int _defender_loses(self, int moves) except -1 nogil
    cdef int _reply_loses(self, int cell, int moves) except -1 nogil
    @cython.locals(key=Mask, is_won=bint, is_of_use=bint)
    cdef int _attacker_wins(self, int moves) except -1 nogil
