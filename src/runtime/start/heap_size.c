#include "runtime/start/heap_size.h"

#include "base/errors.h"
#include "base/settings.h"
#include "collectives/select.h"
#include "core/allocator.h"
#include "core/team.h"
#include "platform/platform.h"
#include "runtime/start/heap_limits.h"
#include "runtime/start/heap_probe.h"

enum {
    MIB = 1 << 20,
    LARGEST_PAGE = 1 << 16,
    LEAST_ALIGNMENT = 2 * MIB,
    USUAL_ALIGNMENT = 16 * MIB,
    MOST_ALIGNMENT = 1024 * MIB,
};

static const struct {
    const char *name, *verb, *cure;
    bool can_ask_for_more; /* than the default heap that this limit allows */
} wording[ORIEL_HEAP_LIMITS] = {
    [ORIEL_LIMIT_SHARED_SPACE] = {"/dev/shm", "has", "enlarge /dev/shm (docker run --shm-size)",
                                  false},
    [ORIEL_LIMIT_FILE_SIZE] = {"ulimit -f", "leaves",
                               "raise ulimit -f, which limits shared memory too", false},
    [ORIEL_LIMIT_ADDRESS_SPACE] = {"ulimit -v", "leaves", "raise ulimit -v", true},
    [ORIEL_LIMIT_PRIVATE_SPACE] = {"ulimit -d", "leaves", "raise ulimit -d", true},
    [ORIEL_LIMIT_PINNABLE_SPACE] = {"ulimit -l", "leaves", "raise ulimit -l on every host", true},
    [ORIEL_LIMIT_HOST_MEMORY] = {"the host's memory", "has", "run fewer PEs on each host", true},
    [ORIEL_LIMIT_CGROUP_MEMORY] = {"the job's memory cgroup", "has",
                                   "give the job more memory (sbatch --mem, docker run --memory)",
                                   true},
    [ORIEL_LIMIT_RESIDENT_SHARE] = {"a small share of the job's memory", "has",
                                    "run fewer PEs on each host", true},
};

_Static_assert((int)ORIEL_HEAP_LIMITS < (int)ORIEL_GRANULE,
               "a limit must fit below a size's lowest bit");

static const char *const residence_wording[] = {
    [ORIEL_HEAP_SPARSE] = "",
    [ORIEL_HEAP_RESIDENT] = "MPI touches the whole heap at start-up, and ",
    [ORIEL_HEAP_PINNED] = "MPI pins the whole heap and the global variables for RDMA, and ",
};

static size_t minus(size_t a, size_t b) { return a > b ? a - b : 0; }

static size_t heap_that_fits(struct oriel_heap_room room, size_t alignment) {
    size_t bytes = minus(room.padded, alignment);
    if (room.heap < bytes) bytes = room.heap;
    return minus(bytes, oriel_relocated.size + (size_t)2 * LARGEST_PAGE) / LARGEST_PAGE *
           LARGEST_PAGE;
}

static enum oriel_heap_limit tightest(const struct oriel_heap_room *rooms, size_t alignment) {
    enum oriel_heap_limit found = 0;
    for (enum oriel_heap_limit i = 0; i < ORIEL_HEAP_LIMITS; i++)
        if (heap_that_fits(rooms[i], alignment) < heap_that_fits(rooms[found], alignment))
            found = i;
    return found;
}

static size_t preferred_alignment(size_t heap) {
    size_t alignment = LEAST_ALIGNMENT;
    while (alignment < USUAL_ALIGNMENT && alignment <= heap / 4) alignment *= 2;
    while (alignment < MOST_ALIGNMENT && alignment <= heap / 64) alignment *= 2;
    return alignment;
}

static _Noreturn void refuse(struct oriel_site site, size_t wanted, enum oriel_heap_limit limit,
                             struct oriel_heap_room room, enum oriel_heap_residence residence) {
    size_t fits = heap_that_fits(room, LEAST_ALIGNMENT);
    if (fits == 0)
        oriel_fail(site, "%s%s %s %zu MiB free, which holds no heap for this host's %d PEs; %s",
                   residence_wording[residence], wording[limit].name, wording[limit].verb,
                   room.total / MIB, oriel_job.real_host.size, wording[limit].cure);
    oriel_fail(
        site,
        "SHMEM_SYMMETRIC_SIZE asks for %zu bytes for each of this host's %d PEs, but %s%s %s "
        "%zu MiB free, which holds %zuK each; lower SHMEM_SYMMETRIC_SIZE, or %s",
        wanted, oriel_job.real_host.size, residence_wording[residence], wording[limit].name,
        wording[limit].verb, room.total / MIB, fits >> 10, wording[limit].cure);
}

/* `limit` is ORIEL_HEAP_LIMITS if the heap has the size that was wanted. */
static const char *cure_for_full_heap(enum oriel_heap_limit limit,
                                      enum oriel_heap_residence residence) {
    static char text[256];
    if (limit == ORIEL_HEAP_LIMITS) return "raise SHMEM_SYMMETRIC_SIZE";
    snprintf(text, sizeof text, "%sthe default heap was reduced to fit %s; %s%s",
             residence_wording[residence], wording[limit].name,
             wording[limit].can_ask_for_more ? "set SHMEM_SYMMETRIC_SIZE to what a PE needs, or "
                                             : "",
             wording[limit].cure);
    return text;
}

static struct oriel_heap_layout fit(const struct oriel_call *call,
                                    enum oriel_heap_residence residence) {
    size_t wanted = oriel_round_up(oriel_settings.symmetric_size.value, ORIEL_GRANULE);
    bool given = oriel_settings.symmetric_size.given;
    struct oriel_heap_room rooms[ORIEL_HEAP_LIMITS];
    oriel_measure_heap_rooms(call, residence, rooms);

    /* Alignment costs padding. It yields to a size that was asked for, and to a small heap. */
    size_t alignment = preferred_alignment(wanted);
    while (alignment > LEAST_ALIGNMENT &&
           heap_that_fits(rooms[tightest(rooms, alignment)], alignment) <
               (given ? wanted : 2 * alignment))
        alignment /= 2;
    enum oriel_heap_limit limit = tightest(rooms, alignment);
    size_t fits = heap_that_fits(rooms[limit], alignment);
    bool refused = fits < wanted && (given || fits == 0);

    /* The PE with the least room speaks; the lowest bits of its size say which limit it met. */
    enum { SIZE_AND_LIMIT, ALIGNMENT, FIRST_REFUSED, VALUES };
    uint64_t agreed[VALUES] = {fits < wanted ? fits + limit : wanted + ORIEL_HEAP_LIMITS, alignment,
                               (uint64_t)(refused ? oriel_job.pe : oriel_job.npes)};
    oriel_group_agree(call, oriel_world_group(), ORIEL_OP_MIN, agreed, VALUES);
    if (agreed[FIRST_REFUSED] == (uint64_t)oriel_job.pe)
        refuse(call->site, wanted, limit, rooms[limit], residence);
    if (agreed[FIRST_REFUSED] < (uint64_t)oriel_job.npes)
        oriel_group_sync(call, oriel_world_group());
    limit = agreed[SIZE_AND_LIMIT] % ORIEL_GRANULE;
    return (struct oriel_heap_layout){
        .size = agreed[SIZE_AND_LIMIT] - limit,
        .alignment = agreed[ALIGNMENT],
        .residence = residence,
        .cure = cure_for_full_heap(limit, residence),
    };
}

/* The first fit refuses a job that has no room for any heap, and so none for the probe. */
struct oriel_heap_layout oriel_choose_heap_layout(const struct oriel_call *call) {
    struct oriel_heap_layout sparse = fit(call, ORIEL_HEAP_SPARSE);
    if (!oriel_heap_needs_probe(call)) return sparse;
    return fit(call, oriel_probe_heap(call, sparse.size + sparse.alignment));
}
