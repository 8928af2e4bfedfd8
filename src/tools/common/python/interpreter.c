#include "tools/common/python/interpreter.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/helper_thread.h"
#include "tools/common/symbols/inspect.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

enum { CALLER_BITS = 8, GIL_PATIENCE_MS = 2000 };

#define SYMBOL(name)                                                                               \
    { #name, offsetof(struct oriel_python_api, name) }

static const struct {
    const char *name;
    size_t offset;
} symbols[] = {SYMBOL(Py_IsInitialized),
               SYMBOL(Py_IncRef),
               SYMBOL(Py_DecRef),
               SYMBOL(PyGILState_GetThisThreadState),
               SYMBOL(PyGILState_Ensure),
               SYMBOL(PyGILState_Release),
               SYMBOL(PyErr_Fetch),
               SYMBOL(PyErr_Restore),
               SYMBOL(PyEval_GetFrame),
               SYMBOL(PyFrame_GetBack),
               SYMBOL(PyFrame_GetCode),
               SYMBOL(PyFrame_GetLineNumber),
               SYMBOL(PyObject_GetAttrString),
               SYMBOL(PyObject_CallMethod),
               SYMBOL(PyObject_Call),
               SYMBOL(PySys_GetObject),
               SYMBOL(PyDict_Next),
               SYMBOL(PyLong_AsUnsignedLong),
               SYMBOL(PyUnicode_EncodeFSDefault),
               SYMBOL(PyBytes_AsString),
               SYMBOL(PyTuple_GetItem),
               SYMBOL(Py_BuildValue),
               SYMBOL(PySys_AddAuditHook),
               SYMBOL(PyImport_ImportModule),
               SYMBOL(PyOS_InterruptOccurred),
               SYMBOL(PyErr_SetInterrupt),
               SYMBOL(PyExc_KeyboardInterrupt)};

_Static_assert(sizeof(struct oriel_python_api) / sizeof(void *) == sizeof symbols / sizeof *symbols,
               "each member needs its name");

static struct oriel_python_api api;
static bool is_present;

/* At load time, since the handler of a crash may be the first to ask. */
__attribute__((constructor)) static void find_symbols(void) {
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        void *address = dlsym(RTLD_DEFAULT, symbols[i].name);
        if (!address) return;
        memcpy((char *)&api + symbols[i].offset, &address, sizeof address);
    }
    is_present = true;
}

const struct oriel_python_api *oriel_python(void) { return is_present ? &api : NULL; }

bool oriel_is_shmem4py_caller(const void *caller) {
    static const void *_Atomic known[2][1 << CALLER_BITS]; /* by the answer, since dladdr is slow */
    if (!is_present || !caller) return false;
    size_t slot = oriel_hash_word((uintptr_t)caller, CALLER_BITS);
    if (known[true][slot] == caller) return true;
    if (known[false][slot] == caller) return false;
    Dl_info module;
    bool answer = dladdr(caller, &module) && strstr(module.dli_fname, "/shmem4py/api.");
    known[answer][slot] = caller;
    return answer;
}

bool oriel_is_python_module(const char *module) {
    if (!is_present || !module[0]) return false;
    const void *in_interpreter = (const void *)(uintptr_t)api.PyEval_GetFrame;
    return !strcmp(module, oriel_inspect_code(in_interpreter).module) ||
           strstr(module, "/lib-dynload/") || strstr(module, "-packages/") ||
           strstr(module, "/shmem4py/api.") || strstr(module, "/libffi") ||
           strstr(module, "/numpy.libs/");
}

/* A destructor may call Oriel while an exception is on its way, which must not be lost. */
static void run_with_gil(oriel_python_work *work, void *state) {
    PyObject *type, *value, *traceback;
    int gil = api.PyGILState_Ensure();
    api.PyErr_Fetch(&type, &value, &traceback);
    work(&api, state);
    api.PyErr_Restore(type, value, traceback);
    api.PyGILState_Release(gil);
}

void oriel_python_run(oriel_python_work *work, void *state) {
    if (is_present && api.Py_IsInitialized() && api.PyGILState_GetThisThreadState())
        run_with_gil(work, state);
}

static oriel_python_work *_Atomic pending_work;

static void *run_pending_work(void *unused) {
    run_with_gil(pending_work, NULL);
    pending_work = NULL;
    return unused;
}

bool oriel_python_try_run(oriel_python_work *work) {
    pthread_t thread;
    if (!is_present || !api.Py_IsInitialized() ||
        !atomic_compare_exchange_strong(&pending_work, &(oriel_python_work *){NULL}, work) ||
        !oriel_start_helper_thread(&thread, NULL, run_pending_work))
        return false;
    for (int ms = 0; pending_work && ms < GIL_PATIENCE_MS; ms++) oriel_sleep_ns(1000000);
    return !pending_work && !pthread_join(thread, NULL);
}
