#include "runtime/start/heap_size.h"

#include "base/errors.h"
#include "base/settings.h"
#include "collectives/select.h"
#include "core/allocator.h"
#include "core/team.h"
#include "platform/memory_limits.h"
#include "platform/platform.h"

enum {
    MIB = 1 << 20,
    LARGEST_PAGE = 1 << 16,
    LEAST_ALIGNMENT = 2 * MIB,
    USUAL_ALIGNMENT = 16 * MIB,
    MOST_ALIGNMENT = 1024 * MIB,
    MPI_SHARED_BYTES_A_PE = 5 * MIB,
    MPI_ADDRESS_SPACE = 128 * MIB, /* for its later windows, and for threads */
};

enum limit { SHARED_SPACE, FILE_SIZE, ADDRESS_SPACE, PRIVATE_SPACE, LIMITS };

static const struct {
    const char *name, *verb, *cure;
} wording[LIMITS] = {
    [SHARED_SPACE] = {"/dev/shm", "has", "enlarge /dev/shm (docker run --shm-size)"},
    [FILE_SIZE] = {"ulimit -f", "leaves", "raise ulimit -f, which limits shared memory too"},
    [ADDRESS_SPACE] = {"ulimit -v", "leaves", "raise ulimit -v"},
    [PRIVATE_SPACE] = {"ulimit -d", "leaves", "raise ulimit -d"},
};

/* What a limit leaves: in all, and for one PE's heap without and with its padding. */
struct room {
    size_t total, heap, padded;
};

static size_t minus(size_t a, size_t b) { return a > b ? a - b : 0; }

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* The default heap leaves the program half of its own memory. */
static size_t heaps_part_of(size_t space) {
    return oriel_settings.symmetric_size.given ? minus(space, MPI_ADDRESS_SPACE) : space / 2;
}

/* MPI keeps the heaps of a host's PEs in one file in /dev/shm, and each PE maps all of it. A lone
 * PE's heap is private memory. */
static void measure(struct room rooms[LIMITS]) {
    size_t pes = (size_t)oriel_job.real_host.size;
    for (int i = 0; i < LIMITS; i++) rooms[i] = (struct room){SIZE_MAX, SIZE_MAX, SIZE_MAX};
    bool direct = oriel_settings.direct.value != ORIEL_OFF;
    size_t space = oriel_platform_address_space();
    size_t others_globals = direct ? (pes - 1) * oriel_segments[ORIEL_GLOBALS].size : 0;
    rooms[ADDRESS_SPACE].total = space;
    if (space != SIZE_MAX)
        rooms[ADDRESS_SPACE].padded = heaps_part_of(minus(space, others_globals)) / pes;
    if (pes == 1) {
        space = oriel_platform_private_space();
        rooms[PRIVATE_SPACE] = (struct room){space, SIZE_MAX, heaps_part_of(space)};
        return;
    }
    space = oriel_platform_largest_file();
    rooms[FILE_SIZE] = (struct room){space, SIZE_MAX, space / pes};
    space = oriel_platform_shared_space();
    size_t for_mpi = least(space / 16 + pes * MPI_SHARED_BYTES_A_PE,
                           direct && oriel_job.one_host ? space / 2 : space / 4 * 3);
    /* The padding is never touched, but Open MPI wants room for the whole file. */
    rooms[SHARED_SPACE] = (struct room){space, (space - for_mpi) / pes, (space - space / 16) / pes};
}

static size_t heap_that_fits(struct room room, size_t alignment) {
    size_t bytes = least(room.heap, minus(room.padded, alignment));
    return minus(bytes, oriel_relocated.size + (size_t)2 * LARGEST_PAGE) / LARGEST_PAGE *
           LARGEST_PAGE;
}

static enum limit tightest(const struct room rooms[LIMITS], size_t alignment) {
    enum limit found = 0;
    for (enum limit i = 0; i < LIMITS; i++)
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

static _Noreturn void refuse(struct oriel_site site, size_t wanted, enum limit limit,
                             struct room room) {
    size_t fits = heap_that_fits(room, LEAST_ALIGNMENT);
    if (fits == 0)
        oriel_fail(site, "%s %s %zu MiB free, which holds no heap for this host's %d PEs; %s",
                   wording[limit].name, wording[limit].verb, room.total / MIB,
                   oriel_job.real_host.size, wording[limit].cure);
    oriel_fail(site,
               "SHMEM_SYMMETRIC_SIZE asks for %zu bytes for each of this host's %d PEs, but %s %s "
               "%zu MiB free, which holds %zuK each; lower SHMEM_SYMMETRIC_SIZE, or %s",
               wanted, oriel_job.real_host.size, wording[limit].name, wording[limit].verb,
               room.total / MIB, fits >> 10, wording[limit].cure);
}

struct oriel_heap_layout oriel_choose_heap_layout(const struct oriel_call *call) {
    size_t wanted = oriel_round_up(oriel_settings.symmetric_size.value, ORIEL_GRANULE);
    bool given = oriel_settings.symmetric_size.given;
    struct room rooms[LIMITS];
    measure(rooms);

    /* Alignment costs padding. It yields to a size that was asked for, and to a small heap. */
    size_t alignment = preferred_alignment(wanted);
    while (alignment > LEAST_ALIGNMENT &&
           heap_that_fits(rooms[tightest(rooms, alignment)], alignment) <
               (given ? wanted : 2 * alignment))
        alignment /= 2;
    enum limit limit = tightest(rooms, alignment);
    size_t fits = heap_that_fits(rooms[limit], alignment);
    bool refused = fits < wanted && (given || fits == 0);

    /* The PE with the least room speaks; the lowest bits of its size say which limit it met. */
    enum { SIZE_AND_LIMIT, ALIGNMENT, FIRST_REFUSED, VALUES };
    uint64_t agreed[VALUES] = {fits < wanted ? fits + limit : wanted + LIMITS, alignment,
                               (uint64_t)(refused ? oriel_job.pe : oriel_job.npes)};
    oriel_group_agree(call, oriel_world_group(), ORIEL_OP_MIN, agreed, VALUES);
    if (agreed[FIRST_REFUSED] == (uint64_t)oriel_job.pe)
        refuse(call->site, wanted, limit, rooms[limit]);
    if (agreed[FIRST_REFUSED] < (uint64_t)oriel_job.npes)
        oriel_group_sync(call, oriel_world_group());
    limit = agreed[SIZE_AND_LIMIT] % ORIEL_GRANULE;
    return (struct oriel_heap_layout){
        .size = agreed[SIZE_AND_LIMIT] - limit,
        .alignment = agreed[ALIGNMENT],
        .cure = limit < LIMITS ? wording[limit].cure : "raise SHMEM_SYMMETRIC_SIZE",
    };
}
