/* What collectives, heap calls and team calls read, write and order. */
#include "check/races/races.h"
#include "core/team.h"

#include "check/arguments.h"
#include "check/races/calls.h"
#include "check/races/local.h"
#include "check/races/order.h"

/* Looking at the cells of a block costs as much memory as the block. */
enum { MOST_BYTES_TO_SEARCH = 64 << 20 };

size_t oriel_races_clock_bytes(void) {
    return oriel_history ? oriel_job.npes * sizeof(oriel_time) : 0;
}

static const struct oriel_collective *as_collective(const struct oriel_call *call) {
    return call->kind == ORIEL_CALL_COLLECTIVE ? (const void *)call : NULL;
}

static bool quiets(const struct oriel_call *call) {
    const struct oriel_collective *collective = as_collective(call);
    return collective ? collective->op == ORIEL_BARRIER : call->kind != ORIEL_CALL_TEAM;
}

static bool is_world_sync(const struct oriel_call *call) {
    const struct oriel_collective *collective = as_collective(call);
    if (!collective) return call->kind != ORIEL_CALL_TEAM;
    return oriel_team_with(collective->group) == oriel_world() &&
           (collective->op == ORIEL_SYNC || collective->op == ORIEL_BARRIER);
}

static void complete(const struct oriel_context *context) {
    oriel_calls_quiet(context, -1);
    oriel_calls_observe_fetches(context, -1);
}

void oriel_races_arrive(const struct oriel_call *call, void *clock) {
    if (!oriel_history) return;
    const struct oriel_team_call *team_call = (const void *)call;
    oriel_history_lock();
    if (quiets(call)) complete(&oriel_default_context);
    if (call->kind == ORIEL_CALL_TEAM && team_call->op == ORIEL_TEAM_DESTROY)
        for (const struct oriel_context *busy; (busy = oriel_order_busy_context(team_call->team));)
            complete(busy);
    oriel_order_publish(clock);
    if (is_world_sync(call) && ++oriel_history->arrivals == oriel_job.npes) {
        oriel_history->arrivals = 0;
        if (!oriel_history->unsettled_pes) oriel_history_settle();
    }
    oriel_history_unlock();
}

static void touch_buffer(struct oriel_touch touch, const void *address, size_t elements,
                         size_t size, size_t stride) {
    touch.blocks = stride > 1 ? elements : 1;
    touch.block_bytes = stride > 1 ? size : elements * size;
    touch.stride = stride * size;
    oriel_local_touch(touch, address);
}

/* The buffers are in use from this PE's arrival until it leaves, whatever the others do. */
static void touch_buffers(const struct oriel_collective *collective, size_t collected) {
    struct oriel_buffer_shapes shapes = oriel_buffer_shapes(collective, collected);
    struct oriel_operation operation = {
        .site = collective->call.site, .target = oriel_job.pe, .complete = true};
    struct oriel_touch touch = {.record = oriel_order_issue(&operation), .use = ORIEL_USE_READ};
    size_t size = oriel_type_size(collective->type);
    touch_buffer(touch, collective->source, shapes.source_elements, size, shapes.source_stride);
    touch.use = ORIEL_USE_WRITE;
    touch_buffer(touch, collective->dest, shapes.dest_elements, size, shapes.dest_stride);
}

/* A collective that moves data need only wait for the members whose data it needs. */
static bool waits_for(const struct oriel_collective *collective, int member) {
    if (!collective) return true;
    if (collective->op == ORIEL_BROADCAST) return member == collective->root;
    if (collective->op == ORIEL_INSCAN || collective->op == ORIEL_EXSCAN)
        return member < collective->group->rank;
    return true;
}

void oriel_races_meet(const struct oriel_call *call, const struct oriel_team *team,
                      const void *clocks, size_t stride, size_t collected) {
    if (!oriel_history) return;
    const struct oriel_collective *collective = as_collective(call);
    oriel_history_lock();
    if (collective && collective->op != ORIEL_SYNC && collective->op != ORIEL_BARRIER)
        touch_buffers(collective, collected);
    for (int member = 0; member < team->group.members.size; member++)
        if (waits_for(collective, member))
            oriel_order_join((const void *)((const char *)clocks + member * stride));
    oriel_history_unlock();
}

void oriel_races_free(struct oriel_site site, struct oriel_place place, size_t bytes) {
    if (!oriel_history) return;
    oriel_history_lock();
    if (oriel_history->unsettled_pes) {
        struct oriel_operation operation = {.site = site, .target = oriel_job.pe, .complete = true};
        oriel_shadow_touch(&(struct oriel_touch){
            .record = oriel_order_issue(&operation),
            .use = ORIEL_USE_WRITE,
            .pe = oriel_job.pe,
            .place = place,
            .block_bytes = bytes < MOST_BYTES_TO_SEARCH ? bytes : MOST_BYTES_TO_SEARCH,
            .blocks = 1});
    }
    oriel_history_unlock();
}

void oriel_races_poison(size_t offset, size_t bytes, bool poisoned) {
    if (!oriel_history || !oriel_watches_exist()) return;
    oriel_cell *cells = oriel_cells(oriel_job.pe, (struct oriel_place){ORIEL_HEAP, 0});
    size_t size = sizeof *cells;
    for (size_t i = (offset + size - 1) / size; i < (offset + bytes) / size; i++)
        cells[i] = poisoned ? ORIEL_POISON : 0;
}
