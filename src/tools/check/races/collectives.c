/* What collectives, heap calls and team calls read, write and order. */
#include "core/team.h"
#include "tools/check/races/races.h"

#include "base/errors.h"
#include "tools/check/misuse/arguments.h"
#include "tools/check/races/actors.h"
#include "tools/check/races/calls.h"
#include "tools/check/races/judge.h"
#include "tools/check/races/local.h"
#include "tools/check/races/milestones.h"
#include "tools/check/races/modules.h"
#include "tools/check/races/pending.h"
#include "tools/check/report/unchecked.h"
#include "tools/common/runtime.h"

#include <stdlib.h>

/* Checking all of a large freed block would take memory for all its cells, so only its start is
 * checked. */
enum { MOST_BYTES_TO_SEARCH = 64 << 20 };

/* What a member sends. Its clock follows, if that is no longer than one without threads. */
struct arrival {
    _Alignas(struct oriel_clock) uint32_t clock_length;
    bool settled; /* all that its PE has done is before the collective */
};

static atomic_bool cleared; /* by the last call that synchronized the world */

static size_t short_clock(void) { return (ORIEL_MAIN_SLOT + 1) * (size_t)oriel_runtime.job->npes; }

size_t oriel_races_clock_bytes(void) {
    return oriel_host_flags ? sizeof(struct arrival) + oriel_clock_bytes(short_clock()) : 0;
}

static const struct oriel_collective *as_collective(const struct oriel_call *call) {
    return call->kind == ORIEL_CALL_COLLECTIVE ? (const void *)call : NULL;
}

static bool is_world_sync(const struct oriel_call *call) {
    const struct oriel_collective *collective = as_collective(call);
    if (!collective) return call->kind != ORIEL_CALL_TEAM;
    return collective->group == oriel_runtime.world &&
           (collective->op == ORIEL_SYNC || collective->op == ORIEL_BARRIER);
}

void oriel_races_release(const struct oriel_call *call, void *clock) {
    if (!oriel_host_flags) return;
    struct arrival *arrival = clock;
    oriel_calls_complete(call);
    arrival->settled = !oriel_calls_pending() && oriel_actor_is_alone();
    arrival->clock_length = oriel_actor_publish((void *)(arrival + 1), short_clock());
}

static void check_buffer(struct oriel_shadow_access access, const void *address, size_t elements,
                         size_t size, size_t stride) {
    access.blocks = stride > 1 ? elements : 1;
    access.block_bytes = stride > 1 ? size : elements * size;
    access.stride = stride * size;
    oriel_local_check(access, address);
}

/* A collective's buffers count as in use from the moment that this PE enters the call until it
 * returns. */
static void check_buffers(const struct oriel_collective *collective, size_t collected) {
    struct oriel_buffer_shapes shapes = oriel_buffer_shapes(collective, collected);
    struct oriel_shadow_access access = {
        .operation = oriel_operation_at(collective->call.site, NULL, oriel_runtime.job->pe,
                                        ORIEL_ACCESS_READ)};
    size_t size = oriel_type_size(collective->type);
    check_buffer(access, collective->source, shapes.source_elements, size, shapes.source_stride);
    access.operation.kind = ORIEL_ACCESS_WRITE;
    check_buffer(access, collective->dest, shapes.dest_elements, size, shapes.dest_stride);
}

/* A collective that moves data need only wait for the members whose data it needs. */
static bool waits_for(const struct oriel_collective *collective, int member) {
    if (!collective) return true;
    if (collective->op == ORIEL_BROADCAST) return member == collective->root;
    if (collective->op == ORIEL_INSCAN || collective->op == ORIEL_EXSCAN)
        return member < collective->group->rank;
    return true;
}

static void join_members(const struct oriel_call *call, const struct oriel_group *group,
                         const char *clocks, size_t stride) {
    for (int member = 0; member < group->members.size; member++)
        if (waits_for(as_collective(call), member))
            oriel_actor_join((const void *)(clocks + member * stride));
}

/* Exchanges the first `length` times of each clock. Another thread may have made this PE's clock
 * longer meanwhile, but those times came after the collective began. */
static char *gather_long_clocks(const struct oriel_call *call, struct oriel_group *group,
                                size_t length) {
    size_t bytes = oriel_clock_bytes(length);
    char *clocks = oriel_allocate(group->members.size + 1, bytes);
    struct oriel_clock *own = (void *)(clocks + group->members.size * bytes);
    oriel_actor_publish(own, length);
    oriel_runtime.gather(call, group, clocks, own, bytes);
    return clocks;
}

void oriel_races_acquire(const struct oriel_call *call, struct oriel_group *group,
                         const void *clocks, size_t stride, size_t collected) {
    if (!oriel_host_flags) return;
    size_t length = 0;
    bool settled = true;
    for (int member = 0; member < group->members.size; member++) {
        const struct arrival *arrival = (const void *)((const char *)clocks + member * stride);
        if (length < arrival->clock_length) length = arrival->clock_length;
        settled &= arrival->settled;
    }
    char *long_clocks = length > short_clock() ? gather_long_clocks(call, group, length) : NULL;
    const struct oriel_collective *collective = as_collective(call);
    if (collective && collective->op != ORIEL_SYNC && collective->op != ORIEL_BARRIER)
        check_buffers(collective, collected);
    if (long_clocks)
        join_members(call, group, long_clocks, oriel_clock_bytes(length));
    else
        join_members(call, group, (const char *)clocks + sizeof(struct arrival), stride);
    free(long_clocks);
    oriel_milestone_pass(&(struct oriel_milestone){.kind = ORIEL_PASSED_COLLECTIVE}, call);

    /* The call's own barrier is yet to come, so no PE can have made a new access. */
    if (!is_world_sync(call)) return;
    cleared = settled;
    if (!settled) return;
    const struct oriel_history *history = oriel_own_history();
    oriel_tool_lock(&history->header->lock);
    oriel_history_clear(history);
    oriel_spin_unlock(&history->header->lock);
}

void oriel_races_free(struct oriel_site site, struct oriel_place place, size_t bytes) {
    if (!oriel_host_flags || cleared || !bytes) return;
    if (bytes > MOST_BYTES_TO_SEARCH)
        oriel_unchecked("races with a free, beyond the block's first 64 MiB: not all operations "
                        "were complete",
                        site.caller);
    struct oriel_shadow_access access = {
        .operation = oriel_operation_at(site, NULL, oriel_runtime.job->pe, ORIEL_ACCESS_WRITE),
        .place = place,
        .block_bytes = bytes < MOST_BYTES_TO_SEARCH ? bytes : MOST_BYTES_TO_SEARCH,
        .blocks = 1};
    oriel_judge_access(oriel_runtime.job->pe, &access);
}

void oriel_races_poison(size_t offset, size_t bytes, bool poisoned) {
    if (!oriel_host_flags || !oriel_modules_exist()) return;
    oriel_cell *cells = oriel_own_history()->cells[ORIEL_HEAP];
    size_t size = sizeof *cells;
    for (size_t i = (offset + size - 1) / size; i < (offset + bytes) / size; i++)
        cells[i] = poisoned ? ORIEL_POISON : 0;
}
