/* Every fault of an MPI library that Oriel works around, and which workarounds are in force. */
#ifndef ORIEL_MPI_BACKEND_WORKAROUNDS_TABLE_H
#define ORIEL_MPI_BACKEND_WORKAROUNDS_TABLE_H

#include "mpi-backend/workarounds/library.h"

#include <stdbool.h>
#include <stdint.h>

enum oriel_workaround {
    ORIEL_WORKAROUND_ODD_LAST_SIZE,
    ORIEL_WORKAROUND_LONE_PE,
    ORIEL_WORKAROUND_OSC_COMPONENT,
    ORIEL_WORKAROUND_UNUSABLE_UCX,
    ORIEL_WORKAROUND_NO_OFI_RXD,
    ORIEL_WORKAROUND_PT2PT,
    ORIEL_WORKAROUND_FULL_FLUSH,
    ORIEL_WORKAROUND_FLUSH_EACH,
    ORIEL_WORKAROUND_FLUSH_TARGETS,
    ORIEL_WORKAROUND_NO_FLUSH_ALL,
    ORIEL_WORKAROUND_EARLY_FLUSH,
    ORIEL_WORKAROUND_LOCKED_FLUSH,
    ORIEL_WORKAROUND_WIDE_FLUSH,
    ORIEL_WORKAROUND_BLOCKING_RGET,
    ORIEL_WORKAROUND_BLOCKING_ATOMICS,
    ORIEL_WORKAROUND_UNLOCKED_ATOMICS,
    ORIEL_WORKAROUND_THREAD_EXIT,
    ORIEL_WORKAROUND_BITWISE_BY_SWAP,
    ORIEL_WORKAROUND_INDEXED_ATOMICS,
    ORIEL_WORKAROUND_ADAPTER_ATOMICS,
    ORIEL_WORKAROUND_HOST_MATE_STORE,
    ORIEL_WORKAROUND_UNLOCKED_STORE,
    ORIEL_WORKAROUND_FORCED_YIELD,
    ORIEL_WORKAROUND_PROBE_FIRST,
    ORIEL_WORKAROUND_HEARTBEAT,
    ORIEL_WORKAROUND_FINITE_RETRIES,
    ORIEL_WORKAROUND_FINALIZE_BARRIER,
    ORIEL_WORKAROUND_SIGNALED_SENDS,
    ORIEL_WORKAROUND_SPARE_WINDOW,
    ORIEL_WORKAROUND_SILENCE_UCX,
    ORIEL_WORKAROUND_PMI_FINALIZE,
    ORIEL_WORKAROUND_PMI_ABORT,
    ORIEL_WORKAROUND_LINGERING_ABORT,
    ORIEL_WORKAROUND_NO_OFI_RMA,
    ORIEL_WORKAROUND_EARLY_UNLINK,
    ORIEL_WORKAROUND_ABORT_UNLINK,
    ORIEL_WORKAROUNDS,
};

/* What may be true of a job, as bits of a set. Hosts are the real ones, which MPI sees. */
enum oriel_job_trait {
    ORIEL_WHEN_ONE_PE = 1 << 0,
    ORIEL_WHEN_NO_LAUNCHER = 1 << 1,
    ORIEL_WHEN_HOST_MATES = 1 << 2, /* this PE has some */
    ORIEL_WHEN_SEVERAL_HOSTS = 1 << 3,
    ORIEL_WHEN_CROWDED = 1 << 4,             /* PEs outnumber cores */
    ORIEL_WHEN_THREADS_ON_MPI_PATH = 1 << 5, /* and that path is taken within a host */
    ORIEL_WHEN_DEFAULT_OSC = 1 << 6, /* Open MPI's one-sided component is Oriel's to choose */
    ORIEL_WHEN_OSC_PT2PT = 1 << 7,
    ORIEL_WHEN_DEFAULT_UCX_LOG = 1 << 8, /* the user has not set UCX_LOG_LEVEL */
    ORIEL_WHEN_UCX_UNUSABLE = 1 << 9,    /* osc/ucx would find no device that it accepts */
    ORIEL_WHEN_NETWORKED = 1 << 10, /* several hosts or containers, which UCX takes for hosts */
    ORIEL_WHEN_OSC_UCX = 1 << 11,
    ORIEL_WHEN_OSC_RDMA = 1 << 12,
    ORIEL_WHEN_RDMA = 1 << 13,      /* this host has such a device */
    ORIEL_WHEN_NO_RDMA = 1 << 14,   /* it has none */
    ORIEL_WHEN_LIBFABRIC = 1 << 15, /* an MPICH reaches the network through that library */
};

struct oriel_workaround_entry {
    const char *name;
    const char *seen_in;
    unsigned series;    /* the libraries that get it */
    unsigned component; /* a release of Open MPI outside `series` gets it with this one */
    unsigned when;      /* the traits that the job must all have */
    const char *fault, *remedy;
};

extern const struct oriel_workaround_entry oriel_workaround_table[ORIEL_WORKAROUNDS];

/* Sets of workarounds, with a bit for each. */
struct oriel_forced_workarounds {
    uint64_t on, off;
};

/* Reads a list such as "full-flush, heartbeat=off", which may be NULL. Returns NULL, or what is
 * wrong with it; nothing is then forced. */
const char *oriel_workarounds_parse(const char *list, struct oriel_forced_workarounds *forced);

void oriel_workarounds_select(enum oriel_mpi_series series, unsigned traits,
                              struct oriel_forced_workarounds forced);

extern __attribute__((visibility("hidden"))) uint64_t oriel_workarounds_in_force;

static inline bool oriel_workaround_on(enum oriel_workaround workaround) {
    return oriel_workarounds_in_force >> workaround & 1;
}

#endif
