/* The kernel as a Python module, and its entry points for the search of `expert/native.py`. */

#include "meter.h"

/* The order matters: each header uses those before it. */
#include "search.h"
#include "renju.h"
#include "position.h"
#include "move_order.h"
#include "vcf.h"
#include "alpha_beta.h"

typedef struct {
    Search search;
    PyObject *tables;
} Kernel;

/* The last search's tables are kept for the next, since fresh memory is slow to touch. */
static Table spares[3];
static int spare_count; /* guarded by the GIL */

static bool allocate(Table *table, int32_t capacity) {
    if (spare_count && spares[spare_count - 1].capacity == capacity) {
        *table = spares[--spare_count];
        clear(table);
        return true;
    }
    table->capacity = capacity;
    for (table->mask = 1; table->mask < 2 * capacity; table->mask = 2 * table->mask + 1) {}
    table->entries = PyMem_Calloc((size_t)table->mask + 1, sizeof(Entry));
    return table->entries != NULL;
}

static void release(const Table *table) {
    if (table->entries && spare_count < 3) spares[spare_count++] = *table;
    else PyMem_Free(table->entries);
}

static void destroy(PyObject *capsule) {
    Kernel *kernel = PyCapsule_GetPointer(capsule, NULL);
    release(&kernel->search.failed_runs);
    release(&kernel->search.transpositions[1]);
    release(&kernel->search.transpositions[0]);
    Py_DECREF(kernel->tables);
    PyMem_Free(kernel);
}

static PyObject *new_search(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *packed, *cells;
    if (!PyArg_ParseTuple(arguments, "SS", &packed, &cells)) return NULL;
    const char *marks = PyBytes_AsString(cells);
    Py_ssize_t size = PyBytes_Size(cells);
    const Tables *tables = (const void *)PyBytes_AsString(packed);
    if (PyBytes_Size(packed) != sizeof(Tables) || size != tables->width * tables->height ||
        tables->most_plies >= MOST_PLIES) {
        return PyErr_Format(PyExc_ValueError, "the kernel was built for other tables: reinstall");
    }
    Kernel *kernel = PyMem_Calloc(1, sizeof(Kernel));
    if (!kernel) return PyErr_NoMemory();
    kernel->tables = Py_NewRef(packed);
    Search *search = &kernel->search;
    search->tables = tables;
    search->size = (int)size;
    PyObject *capsule = PyCapsule_New(kernel, NULL, destroy);
    if (capsule && !(allocate(&search->transpositions[0], tables->table_entries) &&
                     allocate(&search->transpositions[1], tables->table_entries) &&
                     allocate(&search->failed_runs, tables->vcf_capacity))) {
        Py_DECREF(capsule);
        return PyErr_NoMemory();
    }
    if (capsule) set_up(search, (const uint8_t *)marks);
    return capsule;
}

/* Search from the root without the GIL: the move `index`, or with NO_MOVE for a run of fours. */
static PyObject *run(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule, *spend;
    int index, depth, alpha, beta;
    if (!PyArg_ParseTuple(arguments, "OOiiii", &capsule, &spend, &index, &depth, &alpha, &beta)) {
        return NULL;
    }
    Kernel *volatile kernel = PyCapsule_GetPointer(capsule, NULL);
    if (!kernel) return NULL;
    kernel->search.meter.spend = spend;
    if (!report(&kernel->search.meter)) return NULL;
    if (setjmp(kernel->search.meter.stop)) return NULL;

    Search *search = &kernel->search;
    search->position = search->root;
    int move = index, value;
    if (index == NO_MOVE) {
        Run found = vcf_win(search, 0, FOUR, search->tables->longest_run);
        move = found.move;
        value = found.plies;
    } else {
        value = after(search, 0, 0, index, depth, alpha, beta);
    }
    return Py_BuildValue("iiL", move, value, finish(&search->meter));
}

/* These are in gravity.c. */
PyObject *new_gravity_search(PyObject *module, PyObject *tables);
PyObject *gravity_bound(PyObject *module, PyObject *arguments);

static PyMethodDef methods[] = {
    {"new_search", new_search, METH_VARARGS, "new_search(tables, marks) -> search"},
    {"run", run, METH_VARARGS, "run(search, spend, index, depth, alpha, beta) -> move, value, nodes"},
    {"new_gravity_search", new_gravity_search, METH_O, "new_gravity_search(tables) -> search"},
    {"gravity_bound", gravity_bound, METH_VARARGS,
     "gravity_bound(search, spend, mine, taken, target) -> bound, nodes"},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_kernel", .m_methods = methods};

PyMODINIT_FUNC PyInit__kernel(void) { return PyModuleDef_Init(&definition); }
