/* What this PE knows of its job. Written at start-up only. */
#ifndef ORIEL_BASE_JOB_H
#define ORIEL_BASE_JOB_H

#include "base/pe_set.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum oriel_phase {
    ORIEL_UNSTARTED,
    ORIEL_RUNNING,
    ORIEL_FINALIZED,
};

struct oriel_job {
    _Atomic enum oriel_phase phase;
    int pe, npes;
    int thread_level;     /* what shmem_query_thread reports */
    int mpi_thread_level; /* what MPI gives, as a SHMEM_THREAD_* value */
    int host_pes, host_rank;
    int *host_members; /* this host's PEs, ascending */
    /* With simulated hosts, the fields above describe those, and these what MPI sees. */
    int simulated_hosts; /* or 0 */
    struct oriel_pe_set real_host;
    /* A scheduled job only pretends to have simulated hosts, and shares all its memory. The fields
     * above then describe the machine, and this the PE's simulated host. Otherwise it is empty. */
    struct oriel_pe_set nominal_host;
    int fewest_on_a_real_host;
    int cores; /* this PE's share of the machine's cores, at least 1 */
    int pes_a_core;
    bool crowded; /* PEs outnumber the cores that they may use */
    bool one_host;
    bool threaded;      /* some PE has SHMEM_THREAD_MULTIPLE, or a nested init could give it that */
    bool polls_mpi;     /* some PE reaches another only through MPI, so waits must poll it */
    bool can_be_served; /* MPI and the settings let every PE have a progress thread */
    bool served;        /* every PE has a progress thread that polls MPI */
    bool aggregates;    /* small operations go over the channel without a session */
    bool aggregates_streams; /* only those of long streams do */
    bool mpi_writes_words;   /* a word that a PE waits for may be written by MPI */
    /* These two may turn true later. */
    atomic_bool has_handlers;       /* of active messages, which any wait may run */
    atomic_bool calls_concurrently; /* tasks or handlers make calls, whatever the thread level */
};

extern struct oriel_job oriel_job;

/* The PE's number among this host's PEs, or -1. */
int oriel_host_rank_of(int pe);

static inline bool oriel_nominally_remote(const struct oriel_job *job, int pe) {
    return job->nominal_host.size && oriel_pe_set_rank(&job->nominal_host, pe) < 0;
}

static inline bool oriel_on_real_host(int pe) {
    return oriel_pe_set_rank(&oriel_job.real_host, pe) >= 0;
}

/* The longest sleep of an idle thread. Where very many PEs share a core, their polls alone would
 * fill it, so they sleep longer than usual. */
static inline uint64_t oriel_crowded_sleep_ns(uint64_t usual_ns) {
    enum { IDLE_PES_A_CORE = 4, LONGEST_NS = 100000000 };
    uint64_t longer_ns = usual_ns * (uint64_t)oriel_job.pes_a_core / IDLE_PES_A_CORE;
    return longer_ns < usual_ns ? usual_ns : longer_ns < LONGEST_NS ? longer_ns : LONGEST_NS;
}

#endif
