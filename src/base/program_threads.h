/* Tells the program's threads from those of Oriel and MPI. Only the program's can end a deadlock,
 * or keep the process alive. Any thread may call these. */
#ifndef ORIEL_BASE_PROGRAM_THREADS_H
#define ORIEL_BASE_PROGRAM_THREADS_H

#include "platform/inspect.h"

/* The calling thread is one of Oriel's own. One that `runs_tasks` still counts as the program's. */
void oriel_adopt_thread(bool runs_tasks);

/* For the end of a start-up: adopts the threads that it has started, which are not among those from
 * `before` and block signals. If MPI was started earlier, with the program's signal mask, its
 * threads can only be told by their sleeping on file descriptors. */
void oriel_adopt_new_threads(const struct oriel_thread *before, size_t count, bool mpi_is_older);

/* NULL if the system does not tell. The caller frees the array. */
struct oriel_thread *oriel_program_threads(size_t *count);

/* Whether all but `count` of those sleep until another thread wakes them. False if unknown. */
bool oriel_at_most_threads_run(int count);

#endif
