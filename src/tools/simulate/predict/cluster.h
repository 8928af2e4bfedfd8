/* The simulated hardware, which the PEs share: each host's link, and each PE's core as far as it
 * serves others. Only the PE that has the turn changes it.
 *
 * All that a message needs is booked at the time of its sending. The latency is the same for all
 * messages, so they queue as they would on arrival. */
#ifndef ORIEL_TOOLS_SIMULATE_PREDICT_CLUSTER_H
#define ORIEL_TOOLS_SIMULATE_PREDICT_CLUSTER_H

#include "base/call.h"

struct oriel_bookings {
    uint64_t booked_ns, backlog_ns; /* the latest booking, and the work that was left then */
};

struct oriel_simulated_pe {
    _Alignas(64) int host; /* the first PE of its host */
    uint64_t called_ns;    /* when it came to its last call, */
    uint64_t returned_ns;  /* and left the one before */
    uint64_t ready_ns;     /* when it was ready for the other members of its last collective */
    uint64_t waited_ns;    /* for other PEs, in all */

    uint64_t owed_ns;      /* CPU time for others' messages that its clock does not yet show */
    uint64_t requested_ns; /* when the last of them came */
    struct oriel_bookings core;
    struct oriel_bookings sending, receiving; /* the link's, kept by a host's first PE */
};

extern struct oriel_simulated_pe *oriel_cluster; /* by PE */

/* Starting is collective. */
void oriel_cluster_start(const struct oriel_call *call);
void oriel_cluster_stop(void);

static inline uint64_t oriel_later(uint64_t a, uint64_t b) { return a > b ? a : b; }

static inline uint64_t oriel_whole_ns(double ns) { return (uint64_t)(ns + 0.5); }

/* When bytes that are ready at `now_ns` will have passed the links of both PEs' hosts, latency
 * apart. */
uint64_t oriel_cluster_carry(int from, int to, size_t bytes, uint64_t now_ns);

/* Gives the PE `work_ns` to do for a message that leaves at `now_ns`, and returns when that is
 * done, latency apart. */
uint64_t oriel_cluster_serve(int pe, uint64_t work_ns, uint64_t now_ns);

/* How long a message that arrives then waits for the PE's progress thread. */
uint64_t oriel_cluster_attention_ns(int pe, uint64_t arrival_ns, bool needs_answer);

#endif
