cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._base.memory cimport Memory
from tttcore._search.expert.evaluation cimport Evaluation
from tttcore._search.move_lists cimport MoveLists
from tttcore._search.pattern_state cimport PatternState

@cython.final
cdef class MoveOrder:
    cdef PatternState _state
    cdef Evaluation evaluation
    cdef MoveLists lists
    cdef Memory _memory
    cdef int *best_priors
    cdef short *_countermoves
    cdef unsigned char *_matters
    cdef unsigned char *_bonuses
    cdef unsigned char *_history

    cdef inline int prior(self, int cell, bint must_defend) noexcept nogil
    cdef void list_moves(self, int tried, bint must_defend) noexcept nogil
    cdef void note_cutoff(self, int cell, bint is_late) noexcept nogil
    cdef inline int _last_move_at(self) noexcept nogil
    cdef inline void _follow_up(self, int cell) noexcept nogil
