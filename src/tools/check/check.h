/* The checker and chaos mode. A hook takes each call through the checks of misuse, of mismatched
 * collectives, of deadlock (deadlock/) and of races (races/), and lets chaos delay it. instrument/
 * is the library that `oshcc --check` links for loads and stores.
 *
 * Invariants. A correct program gets no report: what the checker forgets or cannot see counts as
 * ordered. While both modes are off, no hook is attached.
 *
 * Threads. Start and stop functions run in shmem_init and the last shmem_finalize. Any thread may
 * call the others, and each file guards its own state, unless its header names a lock. */
#ifndef ORIEL_TOOLS_CHECK_CHECK_H
#define ORIEL_TOOLS_CHECK_CHECK_H

#include "base/call.h"

/* Once the settings are read: attaches the hook if they, or instrumented code, ask for it. */
void oriel_check_attach(void);

/* When the library is loaded: a checked program may crash or err before shmem_init. */
void oriel_check_load(void);

/* When an instrumented executable or library is loaded or unloaded. */
struct oriel_module;
void oriel_check_register_module(struct oriel_module *module, bool present);

/* Reports an error as a finding and ends the job, if the checker is on and the program at fault. */
void oriel_check_error(struct oriel_site site, const char *message);

/* For a job that ends early, or that `hangs`: prints what this PE has left unchecked. */
void oriel_check_name_gaps(const char *routine, bool hangs);

/* The status for a job that the program ends with `status`. It is the checker's if that has let the
 * program run on past a finding. Prints what this PE has left unchecked, if no summary has. */
int oriel_check_exit_status(int status);

/* The source line of an error, or NULL if the checker is off. */
char *oriel_check_line(struct oriel_site site);

bool oriel_check_is_on(void);

/* shmem_ptr has given the program a way into another PE's memory. */
void oriel_check_pointer_taken(void);

#endif
