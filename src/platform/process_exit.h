/* Seeing how the process ends. */
#ifndef ORIEL_PLATFORM_PROCESS_EXIT_H
#define ORIEL_PLATFORM_PROCESS_EXIT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Like atexit, on a system that tells exit handlers the status. Elsewhere it does nothing. */
void oriel_platform_on_exit(void (*handler)(int status));

/* For a destructor, on any system: the status that exit was given, or 0 if it cannot be learned.
 * It returns in a child process too, with *is_child set, and there the destructor must return. */
int oriel_platform_probe_exit_status(bool *is_child);

/* Has the code that is loaded now call `on_exit` before _exit, _Exit and quick_exit end the
 * process, and `on_exec` before the exec functions. They run in forked children too. Without
 * liboriel_exit that takes a redirection (platform/redirect.h). */
void oriel_platform_on_immediate_exit(void (*on_exit)(int status), void (*on_exec)(void),
                                      bool may_redirect);

/* Whether this thread is running the destructors of shared libraries, if the system tells. */
bool oriel_platform_in_destructors(void);

/* Makes dlclose leave this library in place. */
void oriel_platform_stay_loaded(void);

/* Whether this thread is inside the shared library that holds `address`, as a signal handler or a
 * callback may be. */
bool oriel_platform_called_from(uintptr_t address);

/* Like fflush(NULL), but where possible not held up by a thread that waits for input. */
void oriel_platform_flush_streams(void);

/* Its last step: gfortran keeps buffers of its own. Gives up after about a second. */
void oriel_platform_flush_fortran_units(void);

/* This process's Linux namespace of a kind, such as "pid", or 0. */
uint64_t oriel_platform_namespace(const char *kind);

/* Names a process to the others of its host. */
struct oriel_process_id {
    uint64_t number, name_space;
};

struct oriel_process_id oriel_platform_process_id(void);

/* False if that cannot be told. */
bool oriel_platform_has_ended(struct oriel_process_id process);

/* Sleeps while a word of shared memory holds `value`, for `limit_ns` at most unless that is 0. It
 * may return early. */
void oriel_platform_sleep_on(_Atomic uint32_t *word, uint32_t value, uint64_t limit_ns);
void oriel_platform_wake(_Atomic uint32_t *word);

/* If not, a sleeper in another process sees the change only when its time is up. */
bool oriel_platform_wakes_other_processes(void);

#endif
