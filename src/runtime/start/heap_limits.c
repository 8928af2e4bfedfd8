#include "runtime/start/heap_limits.h"

#include "base/errors.h"
#include "base/settings.h"
#include "collectives/select.h"
#include "core/team.h"
#include "platform/memory_budgets.h"
#include "platform/memory_limits.h"

#include <stdlib.h>

enum {
    MIB = 1 << 20,
    MPI_SHARED_BYTES_A_PE = 5 * MIB,
    MPI_ADDRESS_SPACE = 128 * MIB, /* for its later windows, and for threads */
    MPI_PINNED_BYTES = 64 * MIB,   /* for its later connections and messages */
    PROCESS_BYTES = 16 * MIB,      /* the least that a process needs besides its heap */
    SMALL_RESIDENT_HEAP = 64 * MIB,
};

/* What duplicate windows must leave of ulimit -l. */
static size_t kept_pinnable;

static size_t minus(size_t a, size_t b) { return a > b ? a - b : 0; }

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static size_t most(size_t a, size_t b) { return a > b ? a : b; }

static bool size_is_given(void) { return oriel_settings.symmetric_size.given; }

static bool all_is_direct(void) {
    return oriel_settings.direct.value != ORIEL_OFF && oriel_job.one_host;
}

/* The default heap leaves the program half of its own memory. */
static size_t heaps_part_of(size_t space) {
    return size_is_given() ? minus(space, MPI_ADDRESS_SPACE) : space / 2;
}

/* The globals have a window too, unless every PE maps them. */
static size_t pinned_globals(enum oriel_heap_residence residence) {
    bool pinned = residence == ORIEL_HEAP_PINNED && !all_is_direct();
    return pinned ? oriel_segments[ORIEL_GLOBALS].size : 0;
}

/* MPI keeps the heaps of a host's PEs in one file in /dev/shm, and each PE maps all of it. A lone
 * PE's heap is private memory. */
static void measure_mappings(enum oriel_heap_residence residence, struct oriel_heap_room *rooms) {
    size_t pes = (size_t)oriel_job.real_host.size;
    bool direct = oriel_settings.direct.value != ORIEL_OFF;
    size_t space = oriel_platform_address_space();
    size_t others_globals = direct ? (pes - 1) * oriel_segments[ORIEL_GLOBALS].size : 0;
    if (space != SIZE_MAX)
        rooms[ORIEL_LIMIT_ADDRESS_SPACE] = (struct oriel_heap_room){
            space, SIZE_MAX, heaps_part_of(minus(space, others_globals)) / pes};
    if (pes == 1) {
        space = oriel_platform_private_space();
        rooms[ORIEL_LIMIT_PRIVATE_SPACE] =
            (struct oriel_heap_room){space, SIZE_MAX, heaps_part_of(space)};
        return;
    }
    space = oriel_platform_largest_file();
    rooms[ORIEL_LIMIT_FILE_SIZE] = (struct oriel_heap_room){space, SIZE_MAX, space / pes};
    space = oriel_platform_shared_space();
    size_t for_mpi = least(space / 16 + pes * MPI_SHARED_BYTES_A_PE,
                           all_is_direct() ? space / 2 : space / 4 * 3);
    size_t heap = (space - for_mpi) / pes;
    /* A sparse heap's padding is never touched, but Open MPI wants room for the whole file. */
    size_t padded = residence == ORIEL_HEAP_SPARSE ? (space - space / 16) / pes : heap;
    rooms[ORIEL_LIMIT_SHARED_SPACE] = (struct oriel_heap_room){space, heap, padded};
}

/* The default heap takes a fifth, so that a duplicate window still leaves more than half. */
static struct oriel_heap_room measure_pinnable(void) {
    size_t space = oriel_platform_pinnable_space();
    size_t room = minus(space, pinned_globals(ORIEL_HEAP_PINNED));
    size_t for_mpi = least(MPI_PINNED_BYTES, room / 2);
    kept_pinnable = size_is_given() ? for_mpi : room / 2;
    return (struct oriel_heap_room){space, SIZE_MAX, size_is_given() ? room - for_mpi : room / 5};
}

static void tighten(struct oriel_heap_room *room, struct oriel_heap_room other) {
    if (least(other.heap, other.padded) < least(room->heap, room->padded)) *room = other;
}

/* A sparse heap costs only what the program puts there. So the default shrinks only if the memory
 * could never hold it, and any size may be asked for. */
static void fit_sparse(const struct oriel_memory_budget *budget, size_t pes,
                       struct oriel_heap_room *room) {
    size_t rest = least(budget->total / 16 + pes * PROCESS_BYTES, budget->total / 2);
    if (!size_is_given())
        tighten(room,
                (struct oriel_heap_room){budget->total, (budget->total - rest) / pes, SIZE_MAX});
}

static void fit_resident(const struct oriel_memory_budget *budget, size_t pes, size_t globals,
                         struct oriel_heap_room *room) {
    size_t each = minus(budget->available / pes, globals);
    size_t padded = size_is_given() ? each - least(each / 16 + PROCESS_BYTES, each / 2) : each / 3;
    tighten(room, (struct oriel_heap_room){budget->available, SIZE_MAX, padded});
}

/* This goes by the total, so that a program gets the same heap each time on the same host. */
static struct oriel_heap_room resident_share(const struct oriel_memory_budget *budget, size_t pes) {
    size_t each = budget->total / pes;
    size_t heap = most(each / 16, least(SMALL_RESIDENT_HEAP, each / 4));
    return (struct oriel_heap_room){budget->total, heap, SIZE_MAX};
}

/* A cgroup may hold all of the host's PEs, as under Slurm, or only one, as a container may. */
static void count_sharers(const struct oriel_call *call, const struct oriel_memory_budget *budgets,
                          int count, size_t sharers[ORIEL_MOST_MEMORY_BUDGETS]) {
    struct oriel_group *host = oriel_job.simulated_hosts ? oriel_world_group() : oriel_host_group();
    uint64_t own[ORIEL_MOST_MEMORY_BUDGETS] = {0};
    for (int i = 0; i < count; i++) own[i] = budgets[i].id;
    size_t entries = (size_t)host->members.size * ORIEL_MOST_MEMORY_BUDGETS;
    uint64_t *all = oriel_allocate(entries, sizeof *all);
    oriel_group_gather(call, host, all, own, sizeof own);
    for (int i = 0; i < count; i++)
        for (size_t entry = 0; entry < entries; entry++) sharers[i] += all[entry] == own[i];
    free(all);
}

static void measure_memory(const struct oriel_call *call, enum oriel_heap_residence residence,
                           struct oriel_heap_room *rooms) {
    struct oriel_memory_budget budgets[ORIEL_MOST_MEMORY_BUDGETS];
    size_t sharers[ORIEL_MOST_MEMORY_BUDGETS] = {0};
    int count = oriel_platform_memory_budgets(budgets);
    count_sharers(call, budgets, count, sharers);
    for (int i = 0; i < count; i++) {
        size_t pes = most(sharers[i], 1);
        struct oriel_heap_room *room =
            &rooms[budgets[i].is_cgroup ? ORIEL_LIMIT_CGROUP_MEMORY : ORIEL_LIMIT_HOST_MEMORY];
        if (residence == ORIEL_HEAP_SPARSE) {
            fit_sparse(&budgets[i], pes, room);
            continue;
        }
        fit_resident(&budgets[i], pes, pinned_globals(residence), room);
        if (!size_is_given())
            tighten(&rooms[ORIEL_LIMIT_RESIDENT_SHARE], resident_share(&budgets[i], pes));
    }
}

void oriel_measure_heap_rooms(const struct oriel_call *call, enum oriel_heap_residence residence,
                              struct oriel_heap_room rooms[ORIEL_HEAP_LIMITS]) {
    for (int i = 0; i < ORIEL_HEAP_LIMITS; i++)
        rooms[i] = (struct oriel_heap_room){SIZE_MAX, SIZE_MAX, SIZE_MAX};
    measure_mappings(residence, rooms);
    measure_memory(call, residence, rooms);
    if (residence == ORIEL_HEAP_PINNED && oriel_platform_pinnable_space() != SIZE_MAX)
        rooms[ORIEL_LIMIT_PINNABLE_SPACE] = measure_pinnable();
}

bool oriel_can_pin_heap_again(size_t window_bytes) {
    return minus(oriel_platform_pinnable_space(), kept_pinnable) >= window_bytes;
}
