/* What collectives, heap calls and team calls read, write and order. */
#include "check/races/races.h"
#include "core/team.h"

#include "check/arguments.h"
#include "check/races/calls.h"
#include "check/races/local.h"
#include "check/races/modules.h"
#include "check/races/order.h"

/* Checking a freed block makes its cells resident, so only its start is checked. */
enum { MOST_BYTES_TO_SEARCH = 64 << 20 };

size_t oriel_races_clock_bytes(void) {
    return oriel_history ? oriel_job.npes * sizeof(oriel_time) : 0;
}

static const struct oriel_collective *as_collective(const struct oriel_call *call) {
    return call->kind == ORIEL_CALL_COLLECTIVE ? (const void *)call : NULL;
}

static bool is_world_sync(const struct oriel_call *call) {
    const struct oriel_collective *collective = as_collective(call);
    if (!collective) return call->kind != ORIEL_CALL_TEAM;
    return collective->group == oriel_world_group() &&
           (collective->op == ORIEL_SYNC || collective->op == ORIEL_BARRIER);
}

void oriel_races_release(const struct oriel_call *call, void *clock) {
    if (!oriel_history) return;
    oriel_history_lock();
    oriel_calls_complete(call);
    oriel_order_publish(clock);
    if (is_world_sync(call) && ++oriel_history->arrivals == oriel_job.npes) {
        oriel_history->arrivals = 0;
        if (!oriel_history->pes_with_pending) oriel_history_reset();
    }
    oriel_history_unlock();
}

static void check_buffer(struct oriel_shadow_access access, const void *address, size_t elements,
                         size_t size, size_t stride) {
    access.blocks = stride > 1 ? elements : 1;
    access.block_bytes = stride > 1 ? size : elements * size;
    access.stride = stride * size;
    oriel_local_check(access, address);
}

/* The buffers are in use from this PE's arrival until it leaves, whatever the others do. */
static void check_buffers(const struct oriel_collective *collective, size_t collected) {
    struct oriel_buffer_shapes shapes = oriel_buffer_shapes(collective, collected);
    struct oriel_operation operation = {
        .site = collective->call.site, .target = oriel_job.pe, .complete = true};
    struct oriel_shadow_access access = {.record = oriel_order_issue(&operation),
                                         .kind = ORIEL_ACCESS_READ};
    size_t size = oriel_type_size(collective->type);
    check_buffer(access, collective->source, shapes.source_elements, size, shapes.source_stride);
    access.kind = ORIEL_ACCESS_WRITE;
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

void oriel_races_acquire(const struct oriel_call *call, const struct oriel_group *group,
                         const void *clocks, size_t stride, size_t collected) {
    if (!oriel_history) return;
    const struct oriel_collective *collective = as_collective(call);
    oriel_history_lock();
    if (collective && collective->op != ORIEL_SYNC && collective->op != ORIEL_BARRIER)
        check_buffers(collective, collected);
    for (int member = 0; member < group->members.size; member++)
        if (waits_for(collective, member))
            oriel_order_join((const void *)((const char *)clocks + member * stride));
    oriel_history_unlock();
}

void oriel_races_free(struct oriel_site site, struct oriel_place place, size_t bytes) {
    if (!oriel_history) return;
    oriel_history_lock();
    if (oriel_history->pes_with_pending) {
        struct oriel_operation operation = {.site = site, .target = oriel_job.pe, .complete = true};
        oriel_shadow_check(&(struct oriel_shadow_access){
            .record = oriel_order_issue(&operation),
            .kind = ORIEL_ACCESS_WRITE,
            .pe = oriel_job.pe,
            .place = place,
            .block_bytes = bytes < MOST_BYTES_TO_SEARCH ? bytes : MOST_BYTES_TO_SEARCH,
            .blocks = 1});
    }
    oriel_history_unlock();
}

void oriel_races_poison(size_t offset, size_t bytes, bool poisoned) {
    if (!oriel_history || !oriel_modules_exist()) return;
    oriel_cell *cells = oriel_cells(oriel_job.pe, (struct oriel_place){ORIEL_HEAP, 0});
    size_t size = sizeof *cells;
    for (size_t i = (offset + size - 1) / size; i < (offset + bytes) / size; i++)
        cells[i] = poisoned ? ORIEL_POISON : 0;
}
