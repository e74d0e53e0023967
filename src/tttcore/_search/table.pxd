cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._base.memory cimport Memory

cdef Mask _ALL_BITS, _SPREAD, _SPREAD_CHECK

@cython.final
cdef class Table:
    cdef int _check_shift, _most_slots, _slots, _used
    cdef bint _is_full
    cdef Memory _memory
    cdef Mask *_words

    cdef Mask get(self, Mask key, Mask check) noexcept nogil
    cdef int put(self, Mask key, Mask check, Mask data, Mask nodes) except -1 nogil
    cdef void will_need(self, Mask key, Mask check) noexcept nogil
    cdef inline int _first_slot(self, Mask key, Mask check) noexcept nogil
    cdef inline bint _holds(self, int at, Mask key, Mask check) noexcept nogil
    cdef inline int _slot_for(self, Mask key, Mask check) noexcept nogil
    cdef _resize(self, int slots)
