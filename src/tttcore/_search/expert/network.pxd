cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._base.memory cimport Memory
from tttcore._search.pattern_state cimport PatternState

ctypedef Py_ssize_t At  # an int could wrap around, so a loop over such an index is not vectorised

@cython.final
cdef class Network:
    cdef PatternState _state
    cdef Memory _memory
    cdef int _side, _first_side, _reach, _ply
    cdef bint _has_windows
    cdef Mask *_marks
    cdef (short *) _weights, _rows, _moves, _sums, _inputs, _hidden, _prior_weights
    cdef (int *) _slots_used, _totals, _slot_of, _replaced

    @cython.locals(first=At, n=At)
    cdef load(self)
    cdef int points(self) noexcept nogil
    cdef void prepare_priors(self) noexcept nogil
    @cython.locals(first=At, n=At, total=int)
    cdef int prior(self, int cell) noexcept nogil
    @cython.locals(first=At, n=At, inputs=Shorts)
    cdef void _find_hidden(self) noexcept nogil
    @cython.locals(first=At, n=At, is_mine=bint, change='short[32]')
    cdef void _play(self, int cell) noexcept nogil
    cdef inline void _undo(self) noexcept nogil
    cdef inline void _toggle(self, int cell) noexcept nogil
    cdef inline At _row(self, Mask mine, Mask theirs, Mask inside, int place) noexcept nogil

cdef short _positive(short number) noexcept nogil
@cython.locals(n=At, before=short, after=short)
cdef void _swap_row(Shorts sums, At to, Shorts old_sums, At start, Shorts weights, At old, At new, Shorts change) noexcept nogil
@cython.locals(n=At, total=int)
cdef void _layer(Shorts outputs, Shorts inputs, Shorts weights, At at, int least) noexcept nogil
@cython.locals(n=At, total=int)
cdef int _dot(Shorts inputs, Shorts weights, At at) noexcept nogil
