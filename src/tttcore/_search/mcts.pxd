cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._base.memory cimport Memory
from tttcore._search.budget cimport Budget
from tttcore._search.playout cimport Playouts
from tttcore._search.state cimport State

cdef class TreeSearch:
    cdef readonly State state
    cdef Budget budget
    cdef Playouts playouts
    cdef Memory _memory
    cdef long long _simulations
    cdef int _room, _node_count
    cdef short *_cells
    cdef short *_children
    cdef double *_priors
    cdef double *_totals
    cdef int *_visits
    cdef int *_first_child
    cdef int *_path
    cdef unsigned char *_proofs

    cdef double evaluate(self) except -2 nogil
    @cython.locals(count=int)
    cpdef expand(self, weights, double value)
    cdef inline bint is_finished(self) noexcept nogil
    cdef inline bint descend(self) except -1 nogil
    cdef inline int add_child(self, int cell, double prior) except -1 nogil
    cdef inline double prove(self, int proof) noexcept nogil
    @cython.locals(may_be_proved=bint)
    cdef inline void back_up(self, double value) noexcept nogil
    cdef int _best_child(self, int node) except -1
    cdef tuple _preference(self, int child)
    cdef inline double _value_of(self, int node, int doubt) noexcept nogil
    cdef inline int _select(self, int node) noexcept nogil
    @cython.locals(is_known=bint)
    cdef inline int _proof_from_children(self, int node) noexcept nogil
    cdef int _add_all_children(self) except -1 nogil
    cdef bint _can_win(self) except -1 nogil
