cimport cython
from tttcore._base.intrinsics cimport *

@cython.final
cdef class Memory:
    cdef readonly list blocks
    cdef unsigned char *bytes(self, Py_ssize_t count) except NULL
    cdef short *shorts(self, Py_ssize_t count) except NULL
    cdef int *ints(self, Py_ssize_t count) except NULL
    cdef Mask *masks(self, Py_ssize_t count) except NULL
    cdef double *floats(self, Py_ssize_t count) except NULL
    cdef _block(self, Py_ssize_t size)
