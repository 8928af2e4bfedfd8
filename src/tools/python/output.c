#include "tools/python/output.h"

#include "base/clock.h"
#include "tools/common/python/interpreter.h"

#include <stdatomic.h>

/* Nothing tells when those threads have taken a text, or when it has left the process. */
enum { FORWARDING_NS = 500000000 };

static atomic_bool is_forwarded;

/* Takes over `keywords`, which may be NULL. */
static void call_stream(const struct oriel_python_api *python, const char *stream_name,
                        const char *method_name, PyObject *keywords) {
    PyObject *stream = python->PySys_GetObject(stream_name);
    PyObject *arguments = python->Py_BuildValue("()");
    PyObject *method = stream ? python->PyObject_GetAttrString(stream, method_name) : NULL;
    if (method && arguments) python->Py_DecRef(python->PyObject_Call(method, arguments, keywords));
    python->Py_DecRef(method);
    python->Py_DecRef(arguments);
    python->Py_DecRef(keywords);
}

static void set_up_streams(const struct oriel_python_api *python, void *unused) {
    (void)unused;
    call_stream(python, "__stdout__", "reconfigure",
                python->Py_BuildValue("{si}", "line_buffering", 1));
}

void oriel_python_output_start(void) { oriel_python_run(set_up_streams, NULL); }

static void look_at_errors(const struct oriel_python_api *python, void *unused) {
    (void)unused;
    is_forwarded = python->PySys_GetObject("stderr") != python->PySys_GetObject("__stderr__");
}

static void flush_errors(const struct oriel_python_api *python, void *unused) {
    (void)unused;
    call_stream(python, "stderr", "flush", NULL);
}

void oriel_python_output_deliver(void) {
    static atomic_flag is_done = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&is_done) || !oriel_python_try_run(look_at_errors) ||
        !is_forwarded)
        return;
    oriel_sleep_fully_ns(FORWARDING_NS);
    if (oriel_python_try_run(flush_errors)) oriel_sleep_fully_ns(FORWARDING_NS);
}
