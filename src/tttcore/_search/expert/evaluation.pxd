cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._base.memory cimport Memory
from tttcore._search.line_weights cimport LineWeights
from tttcore._search.pattern_state cimport PatternState

@cython.final
cdef class Evaluation:
    cdef PatternState _state
    cdef LineWeights _lines
    cdef Memory _memory
    cdef int _starts[5]
    cdef short *_weights

    cdef int points(self) noexcept nogil
    @cython.locals(total=int)
    cdef inline int _sum(self, int n) noexcept nogil
    cdef int _progress(self, int side) noexcept nogil
