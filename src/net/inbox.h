/* The target's side of a channel: it receives messages, applies their records, and sends the
 * acknowledgements. */
#ifndef ORIEL_NET_INBOX_H
#define ORIEL_NET_INBOX_H

#include "base/progress.h"
#include "base/spin_lock.h"
#include "mpi-backend/messages.h"
#include "net/records.h"

#include <stdatomic.h>

struct oriel_inbox {
    int tag;
    /* Set if records run the program's handlers. Several messages may then be applied at once, in
     * any order. */
    bool concurrent;
    bool prompt; /* keep a receive posted, which lowers the latency */
    struct oriel_record_kind kinds[ORIEL_MAX_RECORD_KINDS];
    /* A bit for each kind that comes alone and is no sign that more will follow. Such a record does
     * not count as work, so it does not keep a waiter from sleeping. */
    unsigned background_kinds;
    /* Finishes the work that `apply` functions have deferred. It runs at each fence and at the end
     * of each message, and may be NULL. */
    void (*settle)(void);

    /* The rest is private, and starts zeroed. */
    struct oriel_spin_lock receiving; /* held by the thread that uses the listener */
    struct oriel_mpi_listener listener;
    struct oriel_acknowledgement *_Atomic unsent;
    /* While MPI holds this many bytes of acknowledgements, no further message is taken in. That
     * always ends, because the PEs that they go to have posted their receives. */
    size_t most_unsent_bytes;
    atomic_size_t unsent_bytes;
};

/* Applies a message if one has come. Lets MPI make progress in any case. */
enum oriel_work oriel_inbox_poll(struct oriel_inbox *inbox);

/* Whether MPI is done with all acknowledgements. */
bool oriel_inbox_drained(struct oriel_inbox *inbox);

#endif
