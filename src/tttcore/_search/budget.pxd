cimport cython
from tttcore._base.intrinsics cimport *

@cython.final
cdef class Budget:
    cdef public object limit
    cdef double _turn_ends
    cdef long long _unreported, _next_report, _stride, _capacity, _next_size_check
    cdef list _dicts

    cdef int count(self, int nodes) except -1 nogil
    cdef _report(self)
