#include "tools/check/races/local.h"

#include "tools/check/memory/objects.h"
#include "tools/check/memory/unwritten.h"
#include "tools/check/races/actors.h"
#include "tools/check/races/buffers.h"
#include "tools/check/races/explain.h"
#include "tools/check/races/judge.h"
#include "tools/check/races/modules.h"
#include "tools/check/races/pending.h"
#include "tools/check/races/private_cells.h"
#include "tools/common/runtime.h"

static bool within(const void *address, const char *base, size_t size, size_t *offset) {
    *offset = (uintptr_t)address - (uintptr_t)base;
    return *offset < size;
}

/* Finds whose cells the address has: this PE's, or a mate's by way of shmem_ptr. Returns the bytes
 * from there to the end of the segment, or 0. */
static size_t locate(const void *address, int *pe, struct oriel_place *place) {
    *pe = oriel_runtime.job->pe;
    for (place->segment = ORIEL_HEAP; place->segment <= ORIEL_GLOBALS; place->segment++) {
        const struct oriel_segment *segment = &oriel_runtime.segments[place->segment];
        if (within(address, segment->base, segment->size, &place->offset))
            return segment->size - place->offset;
    }
    place->segment = ORIEL_PRIVATE;
    size_t room = oriel_private_cells_locate(address, &place->offset);
    if (room) return room;
    for (int id = ORIEL_HEAP; oriel_modules.cover_mates && id <= ORIEL_GLOBALS; id++) {
        const struct oriel_segment *segment = &oriel_runtime.segments[place->segment = id];
        for (int rank = 0; segment->reach && rank < oriel_runtime.job->host_pes; rank++) {
            const char *base = segment->reach[oriel_runtime.job->host_members[rank]];
            if (!base || !within(address, base, segment->size, &place->offset)) continue;
            *pe = oriel_runtime.job->host_members[rank];
            return segment->size - place->offset;
        }
    }
    return 0;
}

/* A private buffer with cells is kept as a range too, since it may be in use for longer. */
static void check(struct oriel_shadow_access *access, const void *address) {
    if (!access->blocks || !access->block_bytes) return;
    int pe;
    size_t room = locate(address, &pe, &access->place);
    bool is_private = !room || access->place.segment == ORIEL_PRIVATE;
    for (size_t i = 0; is_private && i < access->blocks; i++)
        if (!oriel_buffers_check(access, (const char *)address + i * access->stride,
                                 access->block_bytes))
            access->passes = ORIEL_PASS_ALL;
    if ((access->blocks - 1) * access->stride + access->block_bytes <= room)
        oriel_judge_access(pe, access);
}

/* Only a block from malloc can be given cells. */
static bool is_on_own_stack(const void *address) {
    enum { NEAR_BYTES = 64 << 10 };
    return (uintptr_t)address - (uintptr_t)__builtin_frame_address(0) < NEAR_BYTES;
}

void oriel_local_check(struct oriel_shadow_access access, const void *address) {
    int pe;
    if (oriel_actors_have_forked() && access.blocks == 1 && access.block_bytes &&
        !is_on_own_stack(address) &&
        (!locate(address, &pe, &access.place) || access.place.segment == ORIEL_PRIVATE))
        oriel_private_cells_watch(address, access.block_bytes, !oriel_is_read(&access.operation));
    check(&access, address);
}

/* Garbage collection renumbers a history's states, but changes only the salts of that history's own
 * PE. So the salt for another PE's cells includes the first number of its states. */
static uint64_t salt_for(int pe) {
    uint64_t salt = oriel_running_keys->salt;
    return pe == oriel_runtime.job->pe
               ? salt
               : (salt + 2 * (pe + ((uint64_t)oriel_histories[pe].header->first_state
                                    << ORIEL_INDEX_BITS)));
}

/* A signal's handler may have interrupted the checker. */
static bool may_check(void) { return oriel_modules.enabled && !oriel_actor_is_busy(); }

static void record_access(struct oriel_memory_access *access) {
    const char *plain = access->writes ? oriel_store_name : oriel_load_name;
    struct oriel_site site = {access->routine ? access->routine : plain, access->caller};
    enum oriel_access_kind kind = access->writes ? ORIEL_ACCESS_WRITE : ORIEL_ACCESS_READ;
    int pe;
    struct oriel_place place;
    bool has_cells = locate(access->address, &pe, &place);
    bool symmetric = has_cells && place.segment != ORIEL_PRIVATE;
    if (access->atomic && !symmetric) has_cells = false;
    if (!has_cells && !oriel_buffers_in_use(access->address, access->bytes, kind)) return;
    if (symmetric && place.segment == ORIEL_HEAP)
        oriel_objects_check(site, "the access", place, access->bytes);
    if (symmetric && access->atomic)
        kind = access->writes ? ORIEL_ACCESS_ATOMIC_WRITE : ORIEL_ACCESS_ATOMIC_READ;

    /* A store through shmem_ptr may be a flag, which the default context's fences order. */
    bool to_mate = pe != oriel_runtime.job->pe && access->writes;
    struct oriel_shadow_access checked = {
        .operation =
            oriel_operation_at(site, to_mate ? oriel_runtime.default_context : NULL, pe, kind),
        .block_bytes = access->bytes,
        .blocks = 1};
    checked.operation.by_cpu = checked.operation.complete = true;
    checked.operation.one_word = access->bytes <= sizeof(uint64_t);
    checked.operation.at_target = to_mate;
    checked.operation.obeys_fence = to_mate || kind == ORIEL_ACCESS_ATOMIC_WRITE;
    const oriel_cell *cells = has_cells ? oriel_cells(&oriel_histories[pe], place) : NULL;
    size_t cell_bytes = access->bytes == 2 * sizeof *cells ? 2 * sizeof *cells : sizeof *cells;
    if (cells) memcpy(access->before, cells, cell_bytes);
    oriel_cell first_state = oriel_histories[pe].header->first_state;
    check(&checked, access->address);
    if (symmetric) oriel_unwritten_check_load(access, pe, place);
    if (!cells) return;
    memcpy(access->after, cells, cell_bytes);
    uint64_t salt = salt_for(pe);
    if (first_state == oriel_histories[pe].header->first_state) access->salt = salt;
}

static void check_instrumented(struct oriel_memory_access *access) {
    if (!may_check()) return;
    /* The checker is not told what this atomic has read, so it may order PEs in a way that goes
     * unseen. */
    if (access->atomic && oriel_host_flags->pointers_taken)
        oriel_host_flags->unseen |= ORIEL_UNSEEN_SYNC;
    record_access(access);
}

static void before_atomic(const void *caller, const volatile void *address, size_t bytes,
                          bool writes) {
    if (!may_check()) return;
    record_access(&(struct oriel_memory_access){.address = (const void *)address,
                                                .caller = caller,
                                                .bytes = bytes,
                                                .writes = writes,
                                                .atomic = true});
    if (writes) oriel_actor_release(address);
}

static void after_atomic(const volatile void *address, size_t bytes) {
    int pe;
    struct oriel_place place;
    if (!may_check()) return;
    oriel_actor_acquire(address);
    if (oriel_host_flags->pointers_taken && locate((const void *)address, &pe, &place))
        oriel_judge_observe(pe, place, bytes, NULL);
}

static oriel_cell *prepare_cells(const void *address, uint64_t *salt) {
    int pe;
    struct oriel_place place;
    if (!oriel_modules.enabled || !locate(address, &pe, &place)) return NULL;
    oriel_cell *cells = oriel_cells(&oriel_histories[pe], place);
    oriel_cells_use(&oriel_histories[pe], cells, 2);
    *salt = salt_for(pe);
    return cells;
}

/* Runs when the checker is loaded, which is before any instrumented module registers. */
__attribute__((constructor(101))) static void offer_hooks(void) {
    oriel_modules.check = check_instrumented;
    oriel_modules.hooks = (struct oriel_thread_hooks){.fork = oriel_actor_fork,
                                                      .drop_fork = oriel_actor_drop_fork,
                                                      .begin = oriel_actor_begin,
                                                      .end = oriel_actor_end,
                                                      .switch_to = oriel_actor_switch,
                                                      .release = oriel_actor_release,
                                                      .acquire = oriel_actor_acquire,
                                                      .share_stack = oriel_share_stack,
                                                      .before_atomic = before_atomic,
                                                      .after_atomic = after_atomic,
                                                      .prepare_cells = prepare_cells};
}
