/* Bounds the bytes that are on their way to one receiver, however many PEs send. Each sender always
 * has a small share of the receiver's allowance. One that needs more asks for it, and the receiver
 * divides its allowance among those that have asked lately. A grant lapses when its holder has
 * nothing under way, so idle senders hold none. Plain logic, with no MPI. */
#ifndef ORIEL_NET_CREDIT_H
#define ORIEL_NET_CREDIT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A sender's account with one receiver. Any thread may use it. Starts zeroed. */
struct oriel_account {
    _Atomic uint32_t bytes;     /* sent, and not yet acknowledged */
    _Atomic uint16_t batches;   /* open, or not yet acknowledged */
    _Atomic uint16_t extra_kib; /* granted beyond the share */
};

/* How many bytes the sender may have under way, given the `share` that it always has. */
static inline size_t oriel_credit_bytes(const struct oriel_account *account, size_t share) {
    return share + (size_t)account->extra_kib * 1024;
}

/* Takes in a grant. Credit grows by at most twice the bytes that were acknowledged with it, which
 * gives the receiver time to hear of the other senders. */
void oriel_credit_accept(struct oriel_account *account, size_t share, size_t granted,
                         size_t acknowledged);

enum { ORIEL_ASKER_BITS = 4096 };

/* The senders that have asked a receiver for credit lately, for one thread at a time. Starts
 * zeroed. */
struct oriel_askers {
    unsigned requests, count;             /* in this period */
    unsigned earlier_count;               /* in the one before */
    uint64_t seen[ORIEL_ASKER_BITS / 64]; /* by PE, modulo its size */
};

/* Notes the PE's request, and returns its part of the allowance. */
size_t oriel_credit_grant(struct oriel_askers *askers, int pe, size_t allowance);

#endif
