/* One end of a large transfer, as a series of messages with one tag. MPI may copy a whole message
 * within one call, during which the PE serves nobody, so no message is long. The caller serializes
 * the calls on one oriel_pieces. */
#ifndef ORIEL_NET_BULK_PIECES_H
#define ORIEL_NET_BULK_PIECES_H

#include "mpi-backend/messages.h"

#include <stdint.h>

enum { ORIEL_MOST_PIECES = 16 };

/* The caller sets the first five fields, and zeroes the rest. */
struct oriel_pieces {
    char *address; /* of the first byte that MPI has not been given */
    size_t bytes;  /* how many it has not been given */
    int pe, tag;
    bool sends;

    unsigned started, finished;
    unsigned quick_pieces; /* how many in a row have finished soon after the one before */
    uint64_t finished_ns;
    struct oriel_request requests[ORIEL_MOST_PIECES];
};

/* Gives MPI the next pieces, if there is room for them, and says whether there was. */
bool oriel_pieces_start(struct oriel_pieces *pieces);

/* Tests the pieces under way, and says whether any has finished. */
bool oriel_pieces_test(struct oriel_pieces *pieces);

static inline bool oriel_pieces_done(const struct oriel_pieces *pieces) {
    return pieces->bytes == 0 && pieces->finished == pieces->started;
}

#endif
