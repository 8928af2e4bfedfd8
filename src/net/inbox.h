/* The target's side of a channel: it receives messages, applies their records, and sends the
 * acknowledgements. */
#ifndef ORIEL_NET_INBOX_H
#define ORIEL_NET_INBOX_H

#include "base/progress.h"
#include "base/spin_lock.h"
#include "mpi-backend/messages.h"
#include "net/credit.h"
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
    /* Applies the word records from `first` on, and stops at `end`, at another kind or at a fence.
     * Returns the next record. NULL if the channel carries none. */
    const void *(*apply_words)(const struct oriel_word_record *first, const void *end,
                               struct oriel_reply *reply);
    /* The bytes that all senders together may have on their way here (credit.h), or 0 for any
     * number. It must be 0 if the inbox is concurrent. */
    size_t allowance;

    /* The rest is private, and starts zeroed. */
    struct oriel_spin_lock receiving; /* held by the thread that uses the listener */
    struct oriel_mpi_listener listener;
    struct oriel_askers askers;
    struct oriel_acknowledgement *_Atomic unsent;
    /* While MPI holds this many bytes of acknowledgements, no further message is taken in. That
     * always ends, because the PEs that they go to have posted their receives. */
    size_t most_unsent_bytes;
    atomic_size_t unsent_bytes;
};

/* Applies the messages that have come, or only one if the inbox is concurrent. Lets MPI make
 * progress in any case. */
enum oriel_work oriel_inbox_poll(struct oriel_inbox *inbox);

/* Whether MPI is done with all acknowledgements. */
bool oriel_inbox_drained(struct oriel_inbox *inbox);

#endif
