from tttcore._search.line_weights cimport LineWeights
from tttcore._search.mcts cimport TreeSearch
from tttcore._search.move_lists cimport MoveLists
from tttcore._search.pattern_state cimport PatternState
from tttcore._search.threats cimport Fours

cdef class GuidedSearch(TreeSearch):
    cdef PatternState _patterns
    cdef Fours _fours
    cdef LineWeights _lines
    cdef MoveLists _list
    cdef object _run

    cdef double evaluate(self) except -2 nogil
    cdef int _add_best_children(self, int most) except -1 nogil
