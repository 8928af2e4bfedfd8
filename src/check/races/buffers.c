#include "check/races/buffers.h"

#include "base/errors.h"
#include "base/list.h"
#include "check/races/explain.h"
#include "check/races/modules.h"
#include "check/races/order.h"

#include <search.h>
#include <stdlib.h>

enum { BUFFERS_PER_PRUNE = 64 };

struct buffer {
    struct oriel_link link;
    const char *start, *end;
    struct oriel_shadow_entry entry;
};

/* Indexed by ORIEL_ACCESS_READ and ORIEL_ACCESS_WRITE. The ranges in one tree never overlap. */
static void *trees[2];
static struct oriel_list buffers;
static size_t count, skipped_prunes;
static const char *lowest, *highest;

static int compare(const void *left, const void *right) {
    const struct buffer *a = left, *b = right;
    return a->end <= b->start ? -1 : a->start >= b->end;
}

static void drop(struct buffer *buffer) {
    tdelete(buffer, &trees[buffer->entry.kind], compare);
    free(oriel_list_remove(&buffers, buffer));
    if (--count) return;
    lowest = highest = NULL;
    oriel_modules_cover_buffers(NULL, 0);
}

static struct buffer *find_in_use(enum oriel_access_kind tree, const char *start, size_t bytes) {
    struct buffer range = {.start = start, .end = start + bytes}, **found;
    while ((found = tfind(&range, &trees[tree], compare))) {
        if (!oriel_order_before(&(*found)->entry, NULL)) return *found;
        drop(*found);
    }
    return NULL;
}

static struct buffer *find_conflict(const char *start, size_t bytes, enum oriel_access_kind kind) {
    if (start >= highest || start + bytes <= lowest) return NULL;
    struct buffer *found = find_in_use(ORIEL_ACCESS_WRITE, start, bytes);
    return found || kind == ORIEL_ACCESS_READ ? found
                                              : find_in_use(ORIEL_ACCESS_READ, start, bytes);
}

bool oriel_buffers_in_use(const void *address, size_t bytes, enum oriel_access_kind kind) {
    return find_conflict(address, bytes, kind);
}

static void keep(const struct oriel_shadow_entry *entry, const char *start, size_t bytes) {
    if (find_in_use(entry->kind, start, bytes)) return;
    struct buffer *buffer = oriel_allocate(1, sizeof *buffer);
    *buffer = (struct buffer){.start = start, .end = start + bytes, .entry = *entry};
    oriel_list_append(&buffers, &buffer->link);
    tsearch(buffer, &trees[entry->kind], compare);
    if (!count++ || start < lowest) lowest = start;
    if (buffer->end > highest) highest = buffer->end;
    oriel_modules_cover_buffers(lowest, highest - lowest);
}

void oriel_buffers_check(const struct oriel_shadow_access *access, const void *address,
                         size_t bytes) {
    const struct oriel_access_record *record = oriel_history_find(access->record);
    if (!record) return;
    struct oriel_shadow_entry entry = {.record = access->record, .kind = access->kind};
    const struct buffer *other = find_conflict(address, bytes, access->kind);
    if (other &&
        (access->repeats != ORIEL_REPEATS_HARMLESS || other->entry.kind != ORIEL_ACCESS_WRITE))
        oriel_explain_buffer_race(other->start, &other->entry, &entry);
    if (!record->completed) keep(&entry, address, bytes);
}

/* A long list is searched seldom, so that the cost for each quiet stays constant. */
void oriel_buffers_prune(void) {
    if (count > BUFFERS_PER_PRUNE * ++skipped_prunes) return;
    skipped_prunes = 0;
    for (struct buffer *buffer = buffers.first, *next; buffer; buffer = next) {
        next = buffer->link.next;
        if (oriel_order_before(&buffer->entry, NULL)) drop(buffer);
    }
}

void oriel_buffers_stop(void) {
    while (buffers.first) drop(buffers.first);
}
