/* The checker and chaos mode, as the core sees them. */
#ifndef ORIEL_CHECK_CHECK_H
#define ORIEL_CHECK_CHECK_H

#include "base/call.h"

/* Once the settings are read: attaches the hook if they, or instrumented code, ask for it. */
void oriel_check_attach(void);

/* The source line of an error, or NULL if the checker is off. */
char *oriel_check_line(struct oriel_site site);

/* shmem_ptr has given the program a way into another PE's memory. */
void oriel_check_pointer_taken(void);

#endif
