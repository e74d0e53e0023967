from libc.math cimport sqrt

ctypedef unsigned long long Mask

cdef extern from "intrinsics.h" nogil:  # hatch_build.py writes it
    ctypedef short *Shorts  # an array whose items no other argument reaches
    Mask bit(int place)
    int bit_count(Mask bits)
    int bit_length(Mask bits)
    void prefetch(const void *array, Mask index)
    void copy_within(void *array, int to, int start, int count)

cdef extern from "intrinsics.h":
    unsigned char *as_bytes "address_of"(block) except NULL
    short *as_shorts "address_of"(block) except NULL
    int *as_ints "address_of"(block) except NULL
    Mask *as_masks "address_of"(block) except NULL
    double *as_floats "address_of"(block) except NULL
