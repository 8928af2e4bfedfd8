#include "tools/check/misuse/arguments.h"

#include "base/errors.h"
#include "core/team.h"
#include "tools/check/memory/objects.h"
#include "tools/check/report/fortran_names.h"
#include "tools/check/report/report.h"
#include "tools/common/runtime.h"

#include <stdlib.h>

/* Blocks at a fixed distance. */
struct region {
    const char *start;
    size_t block_bytes, blocks, stride;
};

static size_t extent(struct region region) {
    return region.blocks ? (region.blocks - 1) * region.stride + region.block_bytes : 0;
}

static struct region contiguous(const void *start, size_t bytes) {
    return (struct region){start, bytes, bytes != 0, bytes};
}

static bool overlap(struct region a, struct region b) {
    if (!extent(a) || !extent(b) || a.start >= b.start + extent(b) ||
        b.start >= a.start + extent(a))
        return false;
    while (a.blocks && b.blocks) {
        if (a.start < b.start + b.block_bytes && b.start < a.start + a.block_bytes) return true;
        struct region *behind = a.start < b.start ? &a : &b;
        behind->start += behind->stride;
        behind->blocks--;
    }
    return false;
}

static void check_apart(struct oriel_site site, const char *names, struct region a,
                        struct region b) {
    if (!overlap(a, b) || oriel_already_reported_at(ORIEL_FINDING_MISUSE, site)) return;
    struct oriel_place place;
    oriel_runtime.locate(a.start < b.start ? b.start : a.start, 1, ORIEL_READ, &place);
    char *name = oriel_object_name(place);
    oriel_report_at(ORIEL_FINDING_MISUSE, site, "%s overlap in %s: use separate buffers", names,
                    name);
    free(name);
}

/* A local buffer need not be symmetric, but if it is, its bounds are known. */
static void check_local(struct oriel_site site, const char *argument, const void *address,
                        size_t bytes) {
    struct oriel_place place;
    if (bytes && oriel_runtime.locate(address, 1, ORIEL_READ, &place) &&
        !oriel_already_reported_at(ORIEL_FINDING_MISUSE, site))
        oriel_objects_check(site, argument, place, bytes);
}

static void check_aligned(struct oriel_site site, const char *argument, const void *address,
                          size_t element_bytes) {
    size_t alignment = element_bytes < sizeof(uint64_t) ? element_bytes : sizeof(uint64_t);
    struct oriel_place place;
    if ((uintptr_t)address & (alignment - 1) &&
        oriel_runtime.locate(address, 1, ORIEL_READ, &place) &&
        !oriel_already_reported_at(ORIEL_FINDING_MISUSE, site)) {
        char *name = oriel_object_name(place);
        oriel_report_at(ORIEL_FINDING_MISUSE, site,
                        "%s is %s, which is not aligned to %zu bytes: use the \"mem\" routines",
                        argument, name, alignment);
        free(name);
    }
}

static void check_transfer(const struct oriel_transfer *transfer) {
    struct oriel_site site = transfer->call.site;
    bool put = transfer->direction == ORIEL_PUT;
    struct region remote = {transfer->target.address, transfer->block_bytes, transfer->blocks,
                            transfer->remote_stride};
    struct region local = {transfer->local, transfer->block_bytes, transfer->blocks,
                           transfer->local_stride};
    oriel_objects_check(site, put ? "dest" : "source", transfer->target.place, extent(remote));
    if (remote.blocks)
        check_aligned(site, put ? "dest" : "source", remote.start, transfer->element_bytes);
    check_local(site, put ? "source" : "dest", local.start, extent(local));
    if (transfer->target.pe == oriel_runtime.job->pe && local.start != remote.start)
        check_apart(site, "dest and source", remote, local);
    if (!transfer->signal) return;
    const struct oriel_target *signal = &transfer->signal->target;
    oriel_objects_check(site, "sig_addr", signal->place, sizeof(uint64_t));
    check_apart(site, "dest and sig_addr", remote, contiguous(signal->address, sizeof(uint64_t)));
}

static void check_atomic(const struct oriel_atomic *atomic) {
    size_t size = oriel_type_size(atomic->type);
    oriel_objects_check(atomic->call.site, atomic->op == ORIEL_AMO_FETCH ? "source" : "dest",
                        atomic->target.place, size);
    if (atomic->fetch && atomic->mode == ORIEL_NONBLOCKING)
        check_local(atomic->call.site, "fetch", atomic->fetch, size);
}

static void check_condition(const struct oriel_condition *condition) {
    struct oriel_site site = condition->call.site;
    size_t count = condition->count;
    struct region words = contiguous(condition->words, count * oriel_type_size(condition->type));
    oriel_objects_check(site, count > 1 ? "ivars" : "ivar", condition->place, extent(words));
    if (condition->status) {
        check_local(site, "status", condition->status, count * sizeof(int));
        check_apart(site, "ivars and status", words,
                    contiguous(condition->status, count * sizeof(int)));
    }
    if (condition->indices)
        check_apart(site, "ivars and indices", words,
                    contiguous(condition->indices, count * sizeof(size_t)));
}

/* Only a warning: the standard calls this undefined, but also promises an error code. */
void oriel_arguments_check_split(const struct oriel_team_call *split) {
    const struct oriel_pe_set *parent = &split->team->group.members;
    struct oriel_pe_set child;
    if (split->op == ORIEL_SPLIT_STRIDED && split->team->group.rank == 0 &&
        !oriel_pe_set_split(parent, split->start, split->stride, split->size, &child))
        oriel_warn(split->call.site,
                   "start %d, stride %d and size %d do not name distinct PEs from 0 to %d, so the "
                   "new team is SHMEM_TEAM_INVALID",
                   split->start, split->stride, split->size, parent->size - 1);
}

void oriel_arguments_check(const struct oriel_call *call) {
    const struct oriel_lock_call *lock = (const void *)call;
    switch (call->kind) {
    case ORIEL_CALL_TRANSFER: check_transfer((const void *)call); break;
    case ORIEL_CALL_ATOMIC: check_atomic((const void *)call); break;
    case ORIEL_CALL_CONDITION: check_condition((const void *)call); break;
    case ORIEL_CALL_LOCK: oriel_objects_check(call->site, "lock", lock->place, lock->bytes); break;
    default: break;
    }
}

struct oriel_buffer_shapes oriel_buffer_shapes(const struct oriel_collective *collective,
                                               size_t collected) {
    const struct oriel_team *team = oriel_team_with(collective->group);
    size_t count = collective->count;
    struct oriel_buffer_shapes shapes = {count, 1, count, 1};
    switch (collective->op) {
    case ORIEL_SYNC:
    case ORIEL_BARRIER: return (struct oriel_buffer_shapes){0};
    case ORIEL_BROADCAST:
        if (team->group.rank != collective->root)
            shapes.source_elements = 0;
        else if (team->active_set || collective->dest == collective->source)
            shapes.dest_elements = 0;
        return shapes;
    case ORIEL_COLLECT:
    case ORIEL_FCOLLECT: shapes.dest_elements = collected; return shapes;
    case ORIEL_ALLTOALL:
        return (struct oriel_buffer_shapes){collected, collective->source_stride, collected,
                                            collective->dest_stride};
    default: return shapes;
    }
}

/* Fortran's pSync is an array of default integers. */
static void check_sync_array(struct oriel_site site, const long *sync) {
    static const char advice[] = "set every element to SHMEM_SYNC_VALUE before its first use";
    long first = (long)oriel_load_bits(sync, sizeof first);
    if (first == SHMEM_SYNC_VALUE) return;
    int halves[2];
    memcpy(halves, &first, sizeof halves);
    int index = halves[0] == SHMEM_SYNC_VALUE;
    if (oriel_fortran_symbol(site))
        oriel_report_at(ORIEL_FINDING_MISUSE, site, "pSync(%d) is %d: %s", index + 1, halves[index],
                        advice);
    else
        oriel_report_at(ORIEL_FINDING_MISUSE, site, "pSync[0] is %ld: %s", first, advice);
}

void oriel_arguments_check_collective(const struct oriel_collective *collective, size_t collected) {
    struct oriel_site site = collective->call.site;
    struct oriel_buffer_shapes shapes = oriel_buffer_shapes(collective, collected);
    size_t size = oriel_type_size(collective->type);
    struct region source = {collective->source, size, shapes.source_elements,
                            shapes.source_stride * size};
    struct region dest = {collective->dest, size, shapes.dest_elements, shapes.dest_stride * size};
    check_local(site, "source", source.start, extent(source));
    check_local(site, "dest", dest.start, extent(dest));
    size_t part = collective->type & ORIEL_COMPLEX ? size / 2 : size;
    if (source.blocks) check_aligned(site, "source", source.start, part);
    if (dest.blocks) check_aligned(site, "dest", dest.start, part);
    if (collective->sync) check_sync_array(site, collective->sync);
    bool may_be_in_place = collective->op >= ORIEL_REDUCE;
    if (!may_be_in_place || source.start != dest.start)
        check_apart(site, "dest and source", dest, source);
}
