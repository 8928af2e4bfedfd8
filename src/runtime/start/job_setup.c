#include "runtime/start/job_setup.h"

#include "base/errors.h"
#include "base/segments.h"
#include "base/settings.h"
#include "collectives/select.h"
#include "core/team.h"
#include "mpi-backend/backend.h"
#include "mpi-backend/runtime.h"
#include "platform/platform.h"
#include "platform/process_exit.h"

#include <inttypes.h>
#include <stdlib.h>

enum fact {
    HEAP_SIZE,
    DIRECT,
    CHECK,
    CHAOS,
    SCHEDULE,
    PREDICT,
    PROFILE,
    SIMULATE_HOSTS,
    AGGREGATE,
    ATOMICS,
    WORKAROUNDS,
    SMALL_LIMITS,
    SHARED_SETTINGS,
    PROGRAM = SHARED_SETTINGS,
    MACHINE,
    CONTAINER,
    THREAD_LEVEL,
    WITHOUT_PROGRESS,
    REAL_HOST_PES,
    FACTS
};

static const char *const setting_names[SHARED_SETTINGS] = {
    "SHMEM_SYMMETRIC_SIZE", "ORIEL_DIRECT",  "ORIEL_CHECK",       "ORIEL_CHAOS",
    "ORIEL_SCHEDULE",       "ORIEL_PREDICT", "ORIEL_PROFILE",     "ORIEL_SIMULATE_HOSTS",
    "ORIEL_AGGREGATE",      "ORIEL_ATOMICS", "ORIEL_WORKAROUNDS", "ORIEL_SMALL_LIMITS"};

/* Each fact's highest value, then the complement of its lowest: one maximum finds both. */
struct range {
    uint64_t highest, not_lowest;
};

static bool differs(struct range range) { return range.highest != ~range.not_lowest; }

static void refuse_wrong_size(struct oriel_site site) {
    uint64_t expected = oriel_settings.expect_pes.value;
    if (!oriel_settings.expect_pes.given && oriel_job.npes == 1) {
        const char *complaint = oriel_mpi_wrong_launcher();
        if (complaint) oriel_fail(site, "%s", complaint);
    }
    if (!oriel_settings.expect_pes.given || expected == (uint64_t)oriel_job.npes) return;
    oriel_fail(site, "oshrun asked for %" PRIu64 " PEs (ORIEL_EXPECT_PES), but this job has %d%s",
               expected, oriel_job.npes,
               oriel_job.npes > 1 ? ""
                                  : ": the launcher started separate one-process jobs, so it "
                                    "belongs to another MPI or is broken; use the launcher of the "
                                    "MPI that Oriel was built with");
}

static void refuse_differences(struct oriel_site site, const struct range *facts) {
    if (differs(facts[HEAP_SIZE]))
        oriel_fail(site,
                   "the PEs' heaps differ in size, from %" PRIu64 " to %" PRIu64
                   " bytes; give every PE the same SHMEM_SYMMETRIC_SIZE",
                   ~facts[HEAP_SIZE].not_lowest, facts[HEAP_SIZE].highest);
    for (int i = 0; i < SHARED_SETTINGS; i++)
        if (differs(facts[i]))
            oriel_fail(site,
                       "%s differs between PEs; give every PE the same value (oshrun passes "
                       "settings to all hosts)",
                       setting_names[i]);
}

static void refuse_impossible_simulation(struct oriel_site site) {
    int hosts = (int)oriel_settings.simulate_hosts.value;
    if (hosts > oriel_job.npes)
        oriel_fail(site,
                   "ORIEL_SIMULATE_HOSTS (oshrun --simulate-hosts) is %d, but the job has %d %s; "
                   "each host needs at least one",
                   hosts, oriel_job.npes, oriel_job.npes == 1 ? "PE" : "PEs");
    if (hosts > 1 && oriel_job.real_host.size < oriel_job.npes)
        oriel_fail(site, "ORIEL_SIMULATE_HOSTS (oshrun --simulate-hosts) splits one machine, but "
                         "this job spans real hosts; leave it out");
}

/* Consecutive PEs share a host, and the first hosts take the PEs that are left over. */
static void simulate_hosts(int hosts) {
    int smaller = oriel_job.npes / hosts, on_larger = oriel_job.npes % hosts * (smaller + 1);
    bool larger = oriel_job.pe < on_larger;
    int pes = smaller + larger, rank = (oriel_job.pe - (larger ? 0 : on_larger)) % pes;
    oriel_job.simulated_hosts = hosts;
    if (oriel_is_scheduled(&oriel_settings)) {
        oriel_job.nominal_host =
            (struct oriel_pe_set){.start = oriel_job.pe - rank, .stride = 1, .size = pes};
        return;
    }
    oriel_job.host_pes = pes;
    oriel_job.host_rank = rank;
    for (int i = 0; i < pes; i++) oriel_job.host_members[i] = oriel_job.pe - rank + i;
}

void oriel_job_set_host(const struct oriel_placing *placing) {
    int pes = placing->host_pes, hosts = (int)oriel_settings.simulate_hosts.value;
    if (oriel_settings.predict.given && !oriel_settings.simulate_hosts.given) hosts = pes;
    bool whole_job = pes == placing->npes;
    oriel_job.real_host =
        (struct oriel_pe_set){0, 1, pes, pes, whole_job ? NULL : placing->host_members};
    oriel_job.host_pes = pes;
    oriel_job.host_rank = placing->host_rank;
    oriel_job.host_members = placing->host_members;
    oriel_job.simulated_hosts = 0;
    oriel_job.nominal_host = (struct oriel_pe_set){0};
    if (whole_job && hosts > 1 && hosts <= pes) simulate_hosts(hosts);
    oriel_job.one_host = oriel_job.host_pes == placing->npes;
}

static void find_same_executable(const struct oriel_call *call, uint64_t own, bool some_differ) {
    free((void *)oriel_same_executable.table); /* from an earlier start */
    oriel_same_executable = oriel_world_group()->members;
    if (!some_differ) return;
    uint64_t *all = oriel_allocate((size_t)oriel_job.npes, sizeof *all);
    oriel_group_gather(call, oriel_world_group(), all, &own, sizeof own);
    int *pes = oriel_allocate((size_t)oriel_job.npes, sizeof *pes), count = 0;
    for (int pe = 0; pe < oriel_job.npes; pe++)
        if (all[pe] == own) pes[count++] = pe;
    free(all);
    oriel_same_executable = (struct oriel_pe_set){0, 1, count, count, pes};
}

/* Hosts that are containers on one machine compete for its cores. */
static void count_cores(const struct oriel_call *call, bool one_machine) {
    struct oriel_group *rivals = one_machine ? oriel_world_group() : oriel_host_group();
    uint64_t mask[ORIEL_CORE_MASK_WORDS];
    oriel_platform_cores(mask);
    int mine = 0, all = 0;
    for (int i = 0; i < ORIEL_CORE_MASK_WORDS; i++) mine += __builtin_popcountll(mask[i]);
    oriel_group_agree(call, rivals, ORIEL_OP_OR, mask, ORIEL_CORE_MASK_WORDS);
    for (int i = 0; i < ORIEL_CORE_MASK_WORDS; i++) all += __builtin_popcountll(mask[i]);
    int share = all / rivals->members.size;
    /* Scheduled PEs wake each other, so the kernel tends to keep them on one core. */
    oriel_job.crowded = share == 0 || oriel_settings.schedule.given;
    oriel_job.pes_a_core = rivals->members.size / (all > 0 ? all : 1);
    oriel_job.cores = share == 0 ? 1 : share < mine ? share : mine;
}

void oriel_job_setup(const struct oriel_call *call) {
    refuse_wrong_size(call->site);
    const uint64_t mine[FACTS] = {
        [HEAP_SIZE] = oriel_settings.symmetric_size.value,
        [DIRECT] = oriel_settings.direct.value != ORIEL_OFF,
        [CHECK] = oriel_settings.check.value,
        [CHAOS] = oriel_settings.chaos.given,
        [SCHEDULE] = oriel_settings.schedule.given,
        [PREDICT] = oriel_settings.predict.given,
        [AGGREGATE] = oriel_settings.aggregate.value,
        [ATOMICS] = oriel_settings.atomics.value,
        [PROFILE] = oriel_settings.profile.given,
        [SIMULATE_HOSTS] = oriel_settings.simulate_hosts.value,
        [WORKAROUNDS] = oriel_mpi_forced_workarounds(),
        [SMALL_LIMITS] = oriel_settings.small_limits.value,
        [PROGRAM] = oriel_platform_image().fingerprint,
        [MACHINE] = oriel_platform_machine_id(),
        [CONTAINER] = oriel_platform_namespace("ipc") << 32 | oriel_platform_namespace("pid"),
        [REAL_HOST_PES] = (uint64_t)oriel_job.real_host.size,
        [THREAD_LEVEL] = (uint64_t)oriel_job.mpi_thread_level,
        [WITHOUT_PROGRESS] = oriel_job.mpi_thread_level != SHMEM_THREAD_MULTIPLE ||
                             oriel_settings.progress.value == ORIEL_OFF,
    };
    struct range facts[FACTS];
    for (int i = 0; i < FACTS; i++) facts[i] = (struct range){mine[i], ~mine[i]};
    oriel_group_agree(call, oriel_world_group(), ORIEL_OP_MAX, (uint64_t *)facts,
                      (size_t)2 * FACTS);
    oriel_job.threaded = facts[THREAD_LEVEL].highest == SHMEM_THREAD_MULTIPLE;
    oriel_job.can_be_served = !facts[WITHOUT_PROGRESS].highest;
    /* One PE speaks, while the others wait in the next collective. */
    if (oriel_job.pe == 0) {
        refuse_differences(call->site, facts);
        refuse_impossible_simulation(call->site);
    }
    oriel_job.fewest_on_a_real_host = (int)~facts[REAL_HOST_PES].not_lowest;
    find_same_executable(call, mine[PROGRAM], differs(facts[PROGRAM]));
    count_cores(call, !differs(facts[MACHINE]));
    oriel_mpi_adapt_to_job(!differs(facts[CONTAINER]));
}
