#include "runtime/start/info.h"

#include "base/errors.h"
#include "base/progress.h"
#include "base/progress_thread.h"
#include "base/segments.h"
#include "base/settings.h"
#include "mpi-backend/backend.h"
#include "mpi-backend/runtime.h"

#include <shmem.h>
#include <strings.h>

extern char **environ;

static const char *path_of(enum oriel_segment_id id) {
    const struct oriel_segment *segment = &oriel_segments[id];
    if (segment->mapped_by_all) return "direct";
    return segment->reach ? "MPI, with direct puts and gets on a host" : "MPI";
}

static const char *progress_state(void) {
    if (oriel_progress_thread_runs()) return "on";
    if (oriel_settings.progress.value == ORIEL_OFF) return "off";
    if (!oriel_job.polls_mpi || oriel_job.npes == 1) return "off (not needed)";
    return "off (MPI gives no MPI_THREAD_MULTIPLE, so a PE is served only inside library calls)";
}

static void print_job(int windows) {
    static const char *const levels[] = {"SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE"};
    static const char *const residences[] = {[ORIEL_HEAP_SPARSE] = "free",
                                             [ORIEL_HEAP_RESIDENT] = "resident",
                                             [ORIEL_HEAP_PINNED] = "pinned"};
    char mpi[128];
    oriel_mpi_version(mpi, sizeof mpi);
    printf("MPI: %s\n", mpi);
    printf("PEs: %d, of which %d on this host; %d %s a PE%s\n", oriel_job.npes, oriel_job.host_pes,
           oriel_job.cores, oriel_job.cores == 1 ? "core" : "cores",
           oriel_job.crowded ? ", shared" : "");
    if (oriel_job.simulated_hosts)
        printf("simulated hosts: %d, on one machine\n", oriel_job.simulated_hosts);
    printf("heap: %zu bytes, path %s\n", oriel_segments[ORIEL_HEAP].size, path_of(ORIEL_HEAP));
    printf("untouched heap pages: %s\n", residences[oriel_heap_layout.residence]);
    printf("globals: %zu bytes, path %s\n", oriel_segments[ORIEL_GLOBALS].size,
           path_of(ORIEL_GLOBALS));
    printf("thread level: SHMEM_THREAD_%s on MPI_THREAD_%s\n", levels[oriel_job.thread_level],
           levels[oriel_job.mpi_thread_level]);
    printf("progress thread: %s\n", progress_state());
    printf("aggregation: %s\n", oriel_job.aggregates           ? "on"
                                : oriel_job.aggregates_streams ? "streams"
                                                               : "off");
    printf("atomics: %s on the heap, %s on globals\n",
           oriel_segments[ORIEL_HEAP].cpu_atomics ? "CPU" : "MPI",
           oriel_segments[ORIEL_GLOBALS].cpu_atomics ? "CPU" : "MPI");
    printf("pooled windows: %d\n", windows - 1);
}

static void warn_of_unknown_settings(struct oriel_site site) {
    for (char **variable = environ; *variable; variable++) {
        if (strncasecmp(*variable, "ORIEL_", strlen("ORIEL_")) != 0) continue;
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*variable, "="), *variable);
        const char *nearest = oriel_settings_nearest(name);
        if (strcmp(name, nearest) != 0)
            oriel_warn(site, "%s is not a setting, and has no effect; did you mean %s?", name,
                       nearest);
    }
}

void oriel_print_info(struct oriel_site site, int windows) {
    const struct oriel_segment *heap = &oriel_segments[ORIEL_HEAP];
    const struct oriel_segment *globals = &oriel_segments[ORIEL_GLOBALS];
    oriel_debug(site, "heap of %zu bytes at %p (%s), globals of %zu bytes at %p (%s)", heap->size,
                (void *)heap->base, path_of(ORIEL_HEAP), globals->size, (void *)globals->base,
                path_of(ORIEL_GLOBALS));
    if (oriel_job.pe != 0) return;
    warn_of_unknown_settings(site);
    if (!oriel_settings.version.given && !oriel_settings.info.given) return;
    printf("%s %s, OpenSHMEM %d.%d\n", SHMEM_VENDOR_STRING, ORIEL_VERSION, SHMEM_MAJOR_VERSION,
           SHMEM_MINOR_VERSION);
    if (oriel_settings.info.given) {
        print_job(windows);
        oriel_mpi_print_workarounds(stdout);
        oriel_settings_print(stdout);
    }
    fflush(stdout);
}
