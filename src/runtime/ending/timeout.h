/* ORIEL_TIMEOUT, and SIGTERM under the checker. A thread sleeps until either comes. It then says
 * where this PE's threads are, and ends the job with status 124. */
#ifndef ORIEL_RUNTIME_ENDING_TIMEOUT_H
#define ORIEL_RUNTIME_ENDING_TIMEOUT_H

#include <stdbool.h>

/* As the library is loaded, with the settings read. */
void oriel_timeout_start(void);

/* While the checker runs, unless the program handles the signal itself. */
void oriel_timeout_catch_sigterm(bool holds_thread);
void oriel_timeout_release_sigterm(void);

#endif
