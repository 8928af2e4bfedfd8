#include "tools/check/memory/guarded_heap.h"

#include "base/errors.h"
#include "core/team.h"
#include "tools/check/memory/objects.h"
#include "tools/check/memory/unwritten.h"
#include "tools/check/races/races.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

enum {
    SPARE_FRACTION = 8,
    REDZONE_BYTES = 64,
    QUARANTINE_BLOCKS = 16,
    LARGEST_QUARANTINED = 1 << 20
};

/* Heap calls are collective, so these are the same on every PE and need no lock. */
static size_t spare_bytes;
static struct oriel_block quarantine[QUARANTINE_BLOCKS];
static size_t quarantined;
static bool ran_out; /* a program that fills the heap needs its freed blocks at once */

size_t oriel_guarded_heap_reserve(uint64_t heap_bytes) {
    quarantined = 0;
    ran_out = false;
    return spare_bytes = heap_bytes < SIZE_MAX / 2 ? heap_bytes / SPARE_FRACTION : 0;
}

static size_t offset_of(const void *address) {
    return (uintptr_t)address - (uintptr_t)oriel_runtime.segments[ORIEL_HEAP].base;
}

static bool find_block(const void *address, struct oriel_block *block) {
    size_t offset = offset_of(address);
    return offset < oriel_runtime.segments[ORIEL_HEAP].size &&
           oriel_objects_get_block(offset, block);
}

static struct oriel_block_event event_at(struct oriel_site site) {
    return (struct oriel_block_event){site.routine, oriel_stack_capture(site.caller)};
}

void oriel_guarded_heap_check(const struct oriel_heap_call *call) {
    struct oriel_site site = call->call.site;
    size_t offset = offset_of(call->block);
    struct oriel_block block;
    if (offset >= oriel_runtime.segments[ORIEL_HEAP].size ||
        !oriel_objects_block_around(offset, &block))
        return;
    if (offset != block.offset)
        oriel_fail(site, "ptr points %zu bytes into %s: pass the address that %s returned",
                   offset - block.offset, oriel_block_name(&block), block.allocated.routine);
    if (block.freed.routine)
        oriel_fail(site, "%s was already freed by %s at %s", oriel_block_name(&block),
                   block.freed.routine, oriel_stack_line(block.freed.stack));
}

static void poison_redzone(const struct oriel_block *block, bool poisoned) {
    oriel_races_poison(block->offset + block->bytes, block->redzone_bytes, poisoned);
}

static void release_oldest(const struct oriel_heap_call *cause) {
    struct oriel_block block = quarantine[0];
    memmove(quarantine, quarantine + 1, --quarantined * sizeof *quarantine);
    oriel_races_poison(block.offset, block.bytes + block.redzone_bytes, false);
    spare_bytes += block.bytes + block.redzone_bytes;
    struct oriel_heap_call release = {.call = cause->call,
                                      .op = ORIEL_FREE,
                                      .block =
                                          oriel_runtime.segments[ORIEL_HEAP].base + block.offset};
    release.call.perform(&release.call);
}

static void mark_freed(struct oriel_block *block, struct oriel_site site) {
    oriel_races_free(site, (struct oriel_place){ORIEL_HEAP, block->offset}, block->bytes);
    block->freed = event_at(site);
    oriel_objects_put_block(block);
}

static void free_block(struct oriel_heap_call *call, struct oriel_block *block) {
    if (quarantined == QUARANTINE_BLOCKS) release_oldest(call);
    if (ran_out || block->bytes > LARGEST_QUARANTINED || block->bytes > spare_bytes / 2) {
        mark_freed(block, call->call.site);
        poison_redzone(block, false);
        spare_bytes += block->redzone_bytes;
        call->call.perform(&call->call);
        return;
    }
    oriel_tool_barrier(&call->call);
    mark_freed(block, call->call.site);
    oriel_races_poison(block->offset, block->bytes + block->redzone_bytes, true);
    spare_bytes -= block->bytes;
    quarantine[quarantined++] = *block;
    call->result = NULL;
}

static void allocate(struct oriel_heap_call *call, struct oriel_block *old) {
    size_t bytes = call->size;
    bool has_redzone = spare_bytes >= REDZONE_BYTES && call->alignment <= REDZONE_BYTES &&
                       bytes < oriel_runtime.segments[ORIEL_HEAP].size;
    struct oriel_block block = {.bytes = bytes,
                                .redzone_bytes = has_redzone ? REDZONE_BYTES : 0,
                                .allocated = event_at(call->call.site)};
    if (old) poison_redzone(old, false);
    while (quarantined && bytes > oriel_runtime.segments[ORIEL_HEAP].size / SPARE_FRACTION)
        release_oldest(call);
    call->size += block.redzone_bytes;
    call->call.perform(&call->call);
    if (!call->result && quarantined) {
        while (quarantined) release_oldest(call);
        call->call.perform(&call->call);
    }
    call->size = bytes;
    if (!call->result) {
        ran_out = true;
        if (old) poison_redzone(old, true);
        return;
    }
    if (old) {
        spare_bytes += old->redzone_bytes;
        old->freed = block.allocated;
        oriel_objects_put_block(old);
    }
    block.offset = offset_of(call->result);
    spare_bytes -= block.redzone_bytes;
    oriel_objects_put_block(&block);
    poison_redzone(&block, true);
    oriel_unwritten_fill(call, old ? old->bytes : 0);
}

void oriel_guarded_heap_perform(struct oriel_heap_call *call) {
    struct oriel_block block;
    bool known = find_block(call->block, &block);
    if (call->block && !known)
        call->call.perform(&call->call); /* which reports the bad pointer */
    else if (known && !call->size)
        free_block(call, &block);
    else
        allocate(call, known ? &block : NULL);
}
