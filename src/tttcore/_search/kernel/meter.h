/* Counts a search's nodes, and now and then lets Python stop it: at its limit, or for Ctrl-C.
   Each C file includes this once, before anything else. */

/* One build serves Python 3.11 and later. So the kernel uses no "#" format and no Py_RETURN_NONE:
   later headers compile those into something that 3.11 cannot run. */
#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)(address))
#endif

typedef struct {
    int64_t nodes, next_report; /* since the last report */
    PyObject *spend;            /* given some nodes, it returns `next_report`, or raises */
    PyThreadState *thread;
    jmp_buf stop; /* a search that is stopped arrives here, with the GIL and an exception */
} Meter;

/* Report the nodes so far, with the GIL. If the search may go on, release the GIL. */
static inline bool report(Meter *meter) {
    PyObject *allowed = PyObject_CallFunction(meter->spend, "L", (long long)meter->nodes);
    meter->nodes = 0;
    meter->next_report = allowed ? PyLong_AsLongLong(allowed) : 0;
    Py_XDECREF(allowed);
    if (PyErr_Occurred() || PyErr_CheckSignals()) return false;
    meter->thread = PyEval_SaveThread();
    return true;
}

static inline void spend(Meter *meter, int nodes) {
    if ((meter->nodes += nodes) < meter->next_report) return;
    PyEval_RestoreThread(meter->thread);
    if (!report(meter)) longjmp(meter->stop, 1);
}

/* Take the GIL back at the end of a search, and return the nodes that were not reported. */
static inline long long finish(Meter *meter) {
    long long nodes = meter->nodes;
    PyEval_RestoreThread(meter->thread);
    meter->nodes = 0;
    return nodes;
}
