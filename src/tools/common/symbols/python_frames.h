/* Python's frames, in a form that passes for return addresses. Each distinct stack of Python lines
 * is kept once, and the address of its innermost frame stands for it wherever a `caller` is taken.
 * So all that stores, compares, packs or prints callers and stacks serves Python too.
 *
 * As code, such a frame has a "module" that names its function and file, and its line as the
 * offset. That means the same on every PE. The addresses are known only to the tool that made them.
 * Any thread may call these. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_PYTHON_FRAMES_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_PYTHON_FRAMES_H

#include "tools/common/symbols/inspect.h"

struct oriel_python_frame {
    struct oriel_code code;
    const void *outer; /* the frame that has called this one, or NULL */
    struct oriel_python_frame *next_in_bucket;
};

/* The module of a function's frames. The caller frees it. */
char *oriel_python_module_name(const char *function, const char *file);

/* The reverse. False if that is no such module. The caller frees the function's name. */
bool oriel_python_module_parse(const char *module, char **function, const char **file);

/* `code.module` must last. Returns NULL if there is no room for more frames. */
const struct oriel_python_frame *oriel_python_frame_intern(struct oriel_code code,
                                                           const void *outer);

/* Stands for the calls that Python makes after the program's last line. Its line is 0. */
extern const struct oriel_python_frame oriel_python_exit_frame;

/* NULL for any other address, such as a real return address. */
const struct oriel_python_frame *oriel_as_python_frame(const void *caller);

#endif
