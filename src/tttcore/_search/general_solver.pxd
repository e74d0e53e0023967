cimport cython
from tttcore._base.intrinsics cimport *
from tttcore._search.budget cimport Budget
from tttcore._search.line_weights cimport LineWeights
from tttcore._search.move_lists cimport MoveLists
from tttcore._search.state cimport State
from tttcore._search.table cimport Table

cdef class GeneralSolver:
    cdef readonly Budget budget
    cdef State _state
    cdef LineWeights _lines
    cdef MoveLists _lists
    cdef Table _table
    cdef Mask _nodes
    cdef unsigned char *_is_image

    cpdef reaching(self, position, int target)
    @cython.locals(best=int, least=int, most=int)
    cdef int _reaching(self, int target) except -2 nogil
    @cython.locals(is_my_line=bint, needs_every_move=bint, must_block=bint, has_move=bint, is_misere=bint, is_of_use=bint)
    cdef int _examine(self, int target) except -2 nogil
    cdef inline int _rank(self, int cell) noexcept nogil
