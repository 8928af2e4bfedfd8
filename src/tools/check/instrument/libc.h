/* The C library is not instrumented, so oshcc has the linker send the program's calls of its
 * routines to the __wrap_ functions. Each checks the bytes that the standard has the routine touch,
 * and none that it may skip. Wrappers must call the __real_ routines, or they would be wrapped too.
 */
#ifndef ORIEL_TOOLS_CHECK_INSTRUMENT_LIBC_H
#define ORIEL_TOOLS_CHECK_INSTRUMENT_LIBC_H

#include "tools/check/instrument/accesses.h"

#include <stdarg.h>

/* glibc's headers send many calls to a twin of the routine: __isoc99_NAME or __isoc23_NAME, which
 * parse by that standard's rules, or __NAME_chk under _FORTIFY_SOURCE. A twin's wrapper calls the
 * same twin, so that the program behaves as it does unchecked. The reference is weak, since the
 * C library that a program is linked with may have no such twin. */
#define ORIEL_TWIN __attribute__((weak))

size_t __real_strlen(const char *text);
size_t __real_strnlen(const char *text, size_t most);

struct oriel_libc_call {
    const void *caller;
    const char *routine;
};

#define ORIEL_LIBC_CALL(routine) ((struct oriel_libc_call){ORIEL_CALLER, routine})

static inline void oriel_libc_reads(struct oriel_libc_call call, const void *from, size_t bytes) {
    oriel_check_range(call.caller, call.routine, from, bytes, false);
}

static inline void oriel_libc_writes(struct oriel_libc_call call, const void *to, size_t bytes) {
    oriel_check_range(call.caller, call.routine, to, bytes, true);
}

/* Both return the length. The second stops after `most` bytes. */
static inline size_t oriel_libc_reads_string(struct oriel_libc_call call, const char *text) {
    size_t length = __real_strlen(text);
    oriel_libc_reads(call, text, length + 1);
    return length;
}

static inline size_t oriel_libc_reads_prefix(struct oriel_libc_call call, const char *text,
                                             size_t most) {
    size_t length = __real_strnlen(text, most);
    oriel_libc_reads(call, text, length + (length < most));
    return length;
}

/* Check a format and what its arguments point to, and leave `arguments` unchanged. They stop at a
 * conversion that they do not know, such as one with a numbered argument. */
void oriel_libc_check_printf(struct oriel_libc_call call, const char *format, va_list arguments);
void oriel_libc_check_scanf(struct oriel_libc_call call, const char *format, va_list arguments,
                            int assigned);

#endif
