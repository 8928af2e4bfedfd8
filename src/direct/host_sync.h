/* The board: shared memory where a host's PEs meet. Each PE has a seat for every team slot. */
#ifndef ORIEL_DIRECT_HOST_SYNC_H
#define ORIEL_DIRECT_HOST_SYNC_H

#include "core/team.h"

enum { ORIEL_NOTE_BYTES = 4096 - 32 };

/* What a member brings to a meeting. Small data shares the flag's cache line. */
struct oriel_note {
    _Alignas(128) _Atomic uint64_t step;
    size_t bytes;
    struct oriel_place place; /* where the data lies if it does not fit here */
    _Alignas(16) char data[ORIEL_NOTE_BYTES];
};

/* Collective over the host. Returns whether there is a board. */
bool oriel_board_start(const struct oriel_call *call);
void oriel_board_stop(void);
bool oriel_board_exists(void);

/* This PE's note for the team's next meeting, about `bytes` of data. */
struct oriel_note *oriel_board_next_note(const struct oriel_team *team, size_t bytes);

/* Returns once every member has come. Their notes stay valid until this PE's next meeting. */
void oriel_board_meet(const struct oriel_call *call, struct oriel_team *team);
const struct oriel_note *oriel_board_note(const struct oriel_team *team, int rank);

/* A meeting, and a copy of this PE's own that may fill the time while word of it travels. */
void oriel_board_meet_copying(const struct oriel_call *call, struct oriel_team *team, void *dest,
                              const void *source, size_t bytes);

/* Tells the host's PEs that the job is about to be ended. */
void oriel_board_announce_exit(void);
bool oriel_board_exit_announced(void);

#endif
