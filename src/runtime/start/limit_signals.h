/* Turns the signals of an exhausted limit into messages that name it. */
#ifndef ORIEL_RUNTIME_START_LIMIT_SIGNALS_H
#define ORIEL_RUNTIME_START_LIMIT_SIGNALS_H

/* SIGBUS from a full /dev/shm, and SIGXFSZ from MPI's shared files. Call it again once MPI has
 * started, since MPI sets handlers of its own. */
void oriel_limit_signals_catch(void);

/* After start-up, SIGXFSZ concerns the program's own files. */
void oriel_limit_signals_started(void);

void oriel_limit_signals_stop(void);

#endif
