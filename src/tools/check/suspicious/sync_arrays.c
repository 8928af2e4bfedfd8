#include "tools/check/suspicious/sync_arrays.h"

#include "base/group.h"
#include "tools/check/memory/objects.h"
#include "tools/check/report/report.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/imports.h"
#include "tools/common/symbols/lines.h"

#include <stdlib.h>
#include <strings.h>

struct use {
    const long *sync;
    const struct oriel_group *group;
    bool is_barrier;
    uint64_t phase;
    struct oriel_site site;
};

/* The standard lets barriers of one active set follow each other on one array. */
static bool is_too_early(const struct use *use, const struct use *last) {
    return use->sync == last->sync && use->phase == last->phase + 1 &&
           !(use->is_barrier && last->is_barrier && use->group == last->group);
}

static bool is_mpi_routine(const char *name) { return !strncasecmp(name, "MPI_", strlen("MPI_")); }

/* A program that calls MPI may synchronize with that. */
static bool calls_mpi(void) {
    static _Atomic enum { UNKNOWN, NO, YES } answer;
    if (answer == UNKNOWN) answer = oriel_inspect_imports(is_mpi_routine) ? YES : NO;
    return answer == YES;
}

static void report(const struct use *use, const struct use *last) {
    struct oriel_place place;
    if (oriel_already_reported_at(ORIEL_FINDING_SUSPICIOUS, use->site) || calls_mpi() ||
        !oriel_runtime.locate(use->sync, 1, ORIEL_READ, &place))
        return;
    char *name = oriel_argument_name(place), *line = oriel_line_of(last->site.caller);
    oriel_report_suspicious(
        use->site,
        "Oriel allows that, but other libraries may hang or give wrong results. Put "
        "shmem_barrier_all between the two calls, or a barrier that has its own pSync.",
        "pSync is %s, which other PEs may still be using in %s at %s", name, last->site.routine,
        line);
    free(name);
    free(line);
}

void oriel_sync_array_check(const struct oriel_collective *collective, uint64_t phase) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static struct use latest;
    if (!collective->sync || collective->group->members.size == 1) return;
    struct use use = {collective->sync, collective->group,
                      collective->op == ORIEL_SYNC || collective->op == ORIEL_BARRIER, phase,
                      collective->call.site};
    pthread_mutex_lock(&mutex);
    struct use last = latest;
    latest = use;
    pthread_mutex_unlock(&mutex);
    if (is_too_early(&use, &last)) report(&use, &last);
}
