#include "check/races/buffers.h"

#include "base/errors.h"
#include "check/races/explain.h"
#include "check/races/order.h"

#include <search.h>
#include <stdlib.h>

enum { FEW = 64 };

struct buffer {
    const char *start, *end;
    struct oriel_use_entry entry;
    struct buffer *newer, *older;
};

/* Indexed by ORIEL_USE_READ and ORIEL_USE_WRITE. The ranges in one tree never overlap. */
static void *trees[2];
static struct buffer *newest;
static size_t count, chances_passed;
static const char *lowest, *highest;

static int compare(const void *left, const void *right) {
    const struct buffer *a = left, *b = right;
    return a->end <= b->start ? -1 : a->start >= b->end;
}

static void drop(struct buffer *buffer) {
    tdelete(buffer, &trees[buffer->entry.use], compare);
    if (buffer->older) buffer->older->newer = buffer->newer;
    *(buffer->newer ? &buffer->newer->older : &newest) = buffer->older;
    free(buffer);
    if (--count) return;
    lowest = highest = NULL;
    oriel_watches_cover_buffers(NULL, 0);
}

static struct buffer *find_in_use(enum oriel_use tree, const char *start, size_t bytes) {
    struct buffer range = {.start = start, .end = start + bytes}, **found;
    while ((found = tfind(&range, &trees[tree], compare))) {
        if (!oriel_order_before(&(*found)->entry, NULL)) return *found;
        drop(*found);
    }
    return NULL;
}

static struct buffer *find_conflict(const char *start, size_t bytes, enum oriel_use use) {
    if (start >= highest || start + bytes <= lowest) return NULL;
    struct buffer *found = find_in_use(ORIEL_USE_WRITE, start, bytes);
    return found || use == ORIEL_USE_READ ? found : find_in_use(ORIEL_USE_READ, start, bytes);
}

bool oriel_buffers_in_use(const void *address, size_t bytes, enum oriel_use use) {
    return find_conflict(address, bytes, use);
}

static void keep(const struct oriel_use_entry *entry, const char *start, size_t bytes) {
    if (find_in_use(entry->use, start, bytes)) return;
    struct buffer *buffer = oriel_allocate(1, sizeof *buffer);
    *buffer = (struct buffer){start, start + bytes, *entry, NULL, newest};
    if (newest) newest->newer = buffer;
    newest = buffer;
    tsearch(buffer, &trees[entry->use], compare);
    if (!count++ || start < lowest) lowest = start;
    if (buffer->end > highest) highest = buffer->end;
    oriel_watches_cover_buffers(lowest, highest - lowest);
}

void oriel_buffers_touch(const struct oriel_touch *touch, const void *address, size_t bytes) {
    const struct oriel_record *record = oriel_record_find(touch->record);
    if (!record) return;
    struct oriel_use_entry entry = {.record = touch->record, .use = touch->use};
    const struct buffer *other = find_conflict(address, bytes, touch->use);
    if (other && (touch->repeats != ORIEL_REPEATS_HARMLESS || other->entry.use != ORIEL_USE_WRITE))
        oriel_explain_buffer_race(other->start, &other->entry, &entry);
    if (!record->completed) keep(&entry, address, bytes);
}

void oriel_buffers_tidy(void) {
    if (count > FEW * ++chances_passed) return;
    chances_passed = 0;
    for (struct buffer *buffer = newest, *older; buffer; buffer = older) {
        older = buffer->older;
        if (oriel_order_before(&buffer->entry, NULL)) drop(buffer);
    }
}

void oriel_buffers_stop(void) {
    for (struct buffer *buffer = newest, *older; buffer; buffer = older) {
        older = buffer->older;
        drop(buffer);
    }
}
