cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._search.expert.network cimport Network
from tttcore._search.line_weights cimport LineWeights
from tttcore._search.pattern_state cimport PatternState

@cython.final
cdef class Evaluation:
    cdef PatternState _state
    cdef Network _for_x, _for_o
    cdef LineWeights _lines

    cdef load(self)
    cdef int points(self) noexcept nogil
    cdef void prepare_priors(self) noexcept nogil
    cdef int prior(self, int cell) noexcept nogil
    cdef int _progress(self, int side) noexcept nogil
