/* What the library does when the process ends, in whichever way. */
#ifndef ORIEL_RUNTIME_ENDING_PROCESS_EXIT_H
#define ORIEL_RUNTIME_ENDING_PROCESS_EXIT_H

#include <stdbool.h>

struct oriel_exit_actions {
    /* What start_pes promises, if the program called that. It may run the program's tasks. */
    void (*finalize_implicitly)(void);
    /* For a program that leaves out shmem_finalize. */
    void (*stop_unfinalized)(void);
    /* Whether a thread is in the middle of the first init or the last finalize. */
    bool (*starts_or_stops)(void);
};

/* Makes this process a PE, which its forked children are not, and watches the code loaded by now.
 */
void oriel_watch_exit(const struct oriel_exit_actions *wanted);
bool oriel_is_forked_child(void);

/* Notes the C++ streams that are made from now on, so that the end of the job can flush them. */
void oriel_watch_streams(void);

#endif
