/* The CPython interpreter that has loaded Oriel, if any. Oriel is not built against one Python, so
 * it looks up the functions in the process. All are public parts of the C API, which Python 3.9
 * and every later version declare alike. No object's layout is used. */
#ifndef ORIEL_TOOLS_COMMON_PYTHON_INTERPRETER_H
#define ORIEL_TOOLS_COMMON_PYTHON_INTERPRETER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct oriel_python_object PyObject;

struct oriel_python_api {
    int (*Py_IsInitialized)(void);
    void (*Py_IncRef)(PyObject *object);
    void (*Py_DecRef)(PyObject *object_or_null);
    void *(*PyGILState_GetThisThreadState)(void);
    int (*PyGILState_Ensure)(void);
    void (*PyGILState_Release)(int state);
    void (*PyErr_Fetch)(PyObject **type, PyObject **value, PyObject **traceback);
    void (*PyErr_Restore)(PyObject *type, PyObject *value, PyObject *traceback);
    PyObject *(*PyEval_GetFrame)(void);
    PyObject *(*PyFrame_GetBack)(PyObject *frame);
    PyObject *(*PyFrame_GetCode)(PyObject *frame);
    int (*PyFrame_GetLineNumber)(PyObject *frame);
    PyObject *(*PyObject_GetAttrString)(PyObject *object, const char *name);
    PyObject *(*PyObject_CallMethod)(PyObject *object, const char *name, const char *format, ...);
    PyObject *(*PyObject_Call)(PyObject *callable, PyObject *arguments, PyObject *keywords);
    PyObject *(*PySys_GetObject)(const char *name);
    int (*PyDict_Next)(PyObject *dict, ptrdiff_t *position, PyObject **key, PyObject **value);
    unsigned long (*PyLong_AsUnsignedLong)(PyObject *number);
    PyObject *(*PyUnicode_EncodeFSDefault)(PyObject *text);
    char *(*PyBytes_AsString)(PyObject *bytes);
    PyObject *(*PyTuple_GetItem)(PyObject *tuple, ptrdiff_t index);
    PyObject *(*Py_BuildValue)(const char *format, ...);
    int (*PySys_AddAuditHook)(int (*hook)(const char *event, PyObject *arguments, void *state),
                              void *state);
    PyObject *(*PyImport_ImportModule)(const char *name);
    int (*PyOS_InterruptOccurred)(void);
    void (*PyErr_SetInterrupt)(void);
    PyObject **PyExc_KeyboardInterrupt;
};

/* NULL if the process has no such interpreter. */
const struct oriel_python_api *oriel_python(void);

/* Whether that return address is in shmem4py's extension module. */
bool oriel_is_shmem4py_caller(const void *caller);

/* Whether that module is the interpreter, or belongs to an installed Python package. */
bool oriel_is_python_module(const char *module);

typedef void oriel_python_work(const struct oriel_python_api *python, void *state);

/* Runs `work` with the GIL, which cffi has released for the call into Oriel. Python's errors in it
 * are dropped. Does nothing once Python has begun to shut down, or on a thread that Python does not
 * know. The caller must hold no lock that another Python thread may want. */
void oriel_python_run(oriel_python_work *work, void *state);

/* The same from any thread, for a job that is ending. It returns false if the GIL stays taken for
 * long. The work may then still run later, so it keeps its state in statics. */
bool oriel_python_try_run(oriel_python_work *work);

#endif
