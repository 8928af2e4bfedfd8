/* The checks that need nothing but a running job. They share a program, and so a launch. */
#ifndef ORIEL_TEST_SUITE_H
#define ORIEL_TEST_SUITE_H

#include "expect.h"
#include "seeded.h"

#include <shmem.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_PES = 8 };

extern int me, npes, left, right;

/* Long enough for the other PEs to run ahead, if nothing holds them. */
void dawdle(void);

/* The world in reverse order. */
shmem_team_t split_reversed(void);

void check_queries(void);
void check_heap(void);
void check_transfers(void);
void check_ordering(void);
void check_atomics(void);
void check_locks(void);
void check_waits(void);
void check_contexts(void);
void check_teams(void);
void check_collectives(void);
void check_leniency(void);

#endif
