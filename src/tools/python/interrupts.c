#include "tools/python/interrupts.h"

#include "tools/common/python/interpreter.h"

#include <signal.h>

enum { LOOK_NS = 500000000, LOOKS = 5 };

static uint64_t looked_ns;
static int looks; /* that have found an interrupt, in this wait */

/* A program with a handler of its own may mean to go on. */
static bool has_default_handler(const struct oriel_python_api *python) {
    PyObject *module = python->PyImport_ImportModule("signal");
    if (!module) return false;
    PyObject *standard = python->PyObject_GetAttrString(module, "default_int_handler");
    PyObject *handler = python->PyObject_CallMethod(module, "getsignal", "i", SIGINT);
    bool is_default = handler && handler == standard;
    python->Py_DecRef(handler);
    python->Py_DecRef(standard);
    python->Py_DecRef(module);
    return is_default;
}

static void print_stack(const struct oriel_python_api *python) {
    PyObject *module = python->PyImport_ImportModule("traceback");
    if (module) python->Py_DecRef(python->PyObject_CallMethod(module, "print_stack", NULL));
    python->Py_DecRef(module);
}

/* Asking takes the interrupt away, so it is put back for when the wait ends. */
static void look(const struct oriel_python_api *python, void *unused) {
    (void)unused;
    if (!python->PyOS_InterruptOccurred()) return;
    if (has_default_handler(python) && ++looks == LOOKS) print_stack(python);
    python->PyErr_SetInterrupt();
}

bool oriel_python_interrupt_is_stuck(const struct oriel_wait *wait) {
    if (!wait->began_ns) {
        looks = 0;
        return false;
    }
    uint64_t now = oriel_now_ns();
    if (now - wait->began_ns < LOOK_NS || now - looked_ns < LOOK_NS) return false;
    looked_ns = now;
    oriel_python_run(look, NULL);
    return looks >= LOOKS;
}
