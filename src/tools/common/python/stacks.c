#include "tools/common/python/stacks.h"

#include "base/errors.h"
#include "base/hash.h"
#include "tools/common/python/interpreter.h"
#include "tools/common/symbols/python_frames.h"
#include "tools/common/text.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKET_BITS = 10, MOST_THREADS = 256 };

/* What is known of a code object. It holds a reference, so that no other gets the same address. */
struct function {
    struct function *next;
    PyObject *code;
    const char *module;
    bool is_library, is_top_level;
};

static struct function *_Atomic buckets[1 << BUCKET_BITS]; /* some Pythons have no GIL */

static char *text_attribute(const struct oriel_python_api *python, PyObject *object,
                            const char *name) {
    PyObject *value = python->PyObject_GetAttrString(object, name);
    PyObject *bytes = value ? python->PyUnicode_EncodeFSDefault(value) : NULL;
    char *text = oriel_format("%s", bytes ? python->PyBytes_AsString(bytes) : "?");
    python->Py_DecRef(bytes);
    python->Py_DecRef(value);
    return text;
}

/* An installed package may be the user's own program, so it does not count. */
static bool is_library_file(const char *file) {
    bool in_installation = strstr(file, "/lib/python3.") || strstr(file, "/lib64/python3.");
    return strstr(file, "/shmem4py/shmem.py") || !strncmp(file, "<frozen ", strlen("<frozen ")) ||
           (in_installation && !strstr(file, "-packages/"));
}

static const struct function *function_of(const struct oriel_python_api *python, PyObject *code) {
    struct function *_Atomic *bucket = &buckets[oriel_hash_word((uintptr_t)code, BUCKET_BITS)];
    for (const struct function *known = *bucket; known; known = known->next)
        if (known->code == code) return known;
    char *name = text_attribute(python, code, "co_name");
    char *file = text_attribute(python, code, "co_filename");
    struct function *function = oriel_allocate(1, sizeof *function);
    *function = (struct function){.code = code,
                                  .module = oriel_python_module_name(name, file),
                                  .is_library = is_library_file(file),
                                  .is_top_level = !strcmp(name, "<module>")};
    free(name);
    free(file);
    python->Py_IncRef(code);
    while (!atomic_compare_exchange_weak(bucket, &function->next, function)) continue;
    return function;
}

/* Innermost first. It ends at a file's top level, which keeps out a notebook's own machinery. A
 * stack of nothing but libraries gives its outermost frame. */
static size_t read_lines(const struct oriel_python_api *python, PyObject *frame,
                         struct oriel_code lines[ORIEL_STACK_DEPTH]) {
    size_t count = 0;
    python->Py_IncRef(frame);
    for (bool goes_on = true; goes_on;) {
        PyObject *code = python->PyFrame_GetCode(frame), *outer = python->PyFrame_GetBack(frame);
        const struct function *function = function_of(python, code);
        bool is_shown = !function->is_library || (!outer && !count);
        if (is_shown)
            lines[count++] = (struct oriel_code){function->module,
                                                 (uintptr_t)python->PyFrame_GetLineNumber(frame)};
        goes_on = outer && count < ORIEL_STACK_DEPTH && !(is_shown && function->is_top_level);
        python->Py_DecRef(code);
        python->Py_DecRef(frame);
        frame = outer;
    }
    python->Py_DecRef(frame);
    return count;
}

static const void *stack_from(const struct oriel_python_api *python, PyObject *frame) {
    if (!frame) return &oriel_python_exit_frame;
    struct oriel_code lines[ORIEL_STACK_DEPTH];
    const void *stack = NULL;
    for (size_t count = read_lines(python, frame, lines); count--;)
        if (!(stack = oriel_python_frame_intern(lines[count], stack))) break;
    return stack;
}

static void read_own_stack(const struct oriel_python_api *python, void *stack) {
    *(const void **)stack = stack_from(python, python->PyEval_GetFrame());
}

const void *oriel_python_own_stack(void) {
    const void *stack = NULL;
    oriel_python_run(read_own_stack, (void *)&stack);
    return stack;
}

const void *oriel_python_caller(const void *caller) {
    if (oriel_as_python_frame(caller) || !oriel_is_shmem4py_caller(caller)) return caller;
    if (!oriel_python()->Py_IsInitialized()) return &oriel_python_exit_frame;
    const void *stack = oriel_python_own_stack();
    return stack ? stack : caller;
}

static struct noted_thread {
    unsigned long ident; /* as in Python's threading module, where it is the pthread_t */
    const void *stack;
} noted[MOST_THREADS];
static atomic_size_t noted_count;

static void note_threads(const struct oriel_python_api *python, void *unused) {
    (void)unused;
    PyObject *sys = python->PyImport_ImportModule("sys"), *ident, *frame;
    PyObject *frames = sys ? python->PyObject_CallMethod(sys, "_current_frames", NULL) : NULL;
    for (ptrdiff_t position = 0; frames && noted_count < MOST_THREADS &&
                                 python->PyDict_Next(frames, &position, &ident, &frame);
         noted_count++)
        noted[noted_count] =
            (struct noted_thread){python->PyLong_AsUnsignedLong(ident), stack_from(python, frame)};
    python->Py_DecRef(frames);
    python->Py_DecRef(sys);
}

void oriel_python_threads_note(void) { oriel_python_try_run(note_threads); }

const void *oriel_python_thread_stack(pthread_t thread) {
    for (size_t i = 0; i < noted_count; i++)
        if (noted[i].ident == (unsigned long)thread) return noted[i].stack;
    return NULL;
}

oriel_stack_id oriel_stack_through_python(const void *const *addresses, size_t count,
                                          const void *python) {
    if (!python) return oriel_stack_of(addresses, count);
    const void *mixed[ORIEL_STACK_DEPTH];
    size_t in_c = 0;
    for (; in_c < count && in_c < ORIEL_STACK_DEPTH - 1; in_c++) {
        if (oriel_is_python_module(oriel_inspect_code(addresses[in_c]).module)) break;
        mixed[in_c] = addresses[in_c];
    }
    mixed[in_c] = python;
    return oriel_stack_of(mixed, in_c + 1);
}
