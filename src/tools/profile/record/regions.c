#include "tools/profile/record/regions.h"

#include "tools/profile/profile.h"
#include "tools/profile/record/clock.h"
#include "tools/profile/record/timeline.h"

#include <pthread.h>
#include <string.h>

enum { MAX_DEPTH = 64 };

atomic_bool recording;
atomic_int current_region = REGION_START_UP;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* guards all that follows */
static bool running, paused, warned;
static atomic_bool starting = true;
static uint64_t charged_until;
static struct region regions[MAX_REGIONS] = {
    {.name = "start-up"}, {.name = "main"}, {.name = "finalization"}};
static struct timeline timelines[MAX_REGIONS]; /* of the time in each */
static int region_count = DEFAULT_REGIONS;
static int outer[MAX_DEPTH];
static size_t depth;

/* Gives the current region the time since the last change. */
static void charge(void) {
    uint64_t now = clock_ticks();
    struct region *region = &regions[current_region];
    if (recording) {
        if (!region->begin) region->begin = charged_until;
        region->end = now;
        timelines[current_region].origin = region->begin;
        timeline_add(&timelines[current_region], charged_until, now);
        region->split.profiled += ticks_between(charged_until, now);
    }
    charged_until = now;
}

/* The time since the last set-up call has not been charged yet, so it goes to the main region. */
static void leave_start_up(void) {
    if (starting) current_region = REGION_MAIN;
    starting = false;
}

static void begin_change(void) {
    pthread_mutex_lock(&mutex);
    if (running) leave_start_up();
    charge();
}

static void end_change(void) {
    recording = running && !paused;
    pthread_mutex_unlock(&mutex);
}

void regions_start(void) {
    begin_change();
    running = true;
    if (current_region == REGION_FINALIZATION) current_region = REGION_MAIN;
    end_change();
}

uint64_t regions_stop(void) {
    begin_change();
    running = false;
    uint64_t now = charged_until;
    end_change();
    return now;
}

void regions_control(int level) {
    begin_change();
    paused = level <= 0;
    end_change();
}

void regions_extend_start_up(void) {
    if (!starting) return;
    pthread_mutex_lock(&mutex);
    if (starting) charge();
    pthread_mutex_unlock(&mutex);
}

void regions_end_start_up(void) {
    if (!starting) return;
    pthread_mutex_lock(&mutex);
    leave_start_up();
    pthread_mutex_unlock(&mutex);
}

void regions_finalize(void) {
    begin_change();
    current_region = REGION_FINALIZATION;
    end_change();
}

uint64_t region_origin(int region) {
    pthread_mutex_lock(&mutex);
    uint64_t origin = regions[region].begin ? regions[region].begin : charged_until;
    pthread_mutex_unlock(&mutex);
    return origin;
}

uint64_t region_last_tick(int region) {
    pthread_mutex_lock(&mutex);
    uint64_t end = regions[region].end;
    pthread_mutex_unlock(&mutex);
    return end;
}

/* A program that runs without the profiler must also run with it, so this is no error. */
static void ignore(const char *routine, const char *reason) {
    if (!warned)
        oriel_warn((struct oriel_site){.routine = routine}, "%s; the profiler ignores the call",
                   reason);
    warned = true;
}

static int region_named(const char *name) {
    const char *routine = "shmemx_region_begin";
    if (!name || !name[0] || strlen(name) >= REGION_NAME_BYTES) {
        ignore(routine, "name must have 1 to 127 bytes");
        return current_region;
    }
    for (int i = 0; i < region_count; i++)
        if (!strcmp(regions[i].name, name)) return i;
    if (region_count == MAX_REGIONS) {
        ignore(routine, "a PE can name at most 64 regions");
        return current_region;
    }
    memcpy(regions[region_count].name, name, strlen(name) + 1);
    return region_count++;
}

void region_begin(const char *name) {
    begin_change();
    leave_start_up();
    if (depth < MAX_DEPTH) {
        outer[depth] = current_region;
        current_region = region_named(name);
    } else {
        ignore("shmemx_region_begin", "regions nest at most 64 deep");
    }
    depth++;
    end_change();
}

void region_end(void) {
    begin_change();
    if (!depth)
        ignore("shmemx_region_end", "no region has begun");
    else if (--depth < MAX_DEPTH)
        current_region = outer[depth];
    end_change();
}

void regions_export(struct pe_profile *profile, const struct time_scale *scale) {
    pthread_mutex_lock(&mutex);
    profile->head.region_count = region_count;
    profile->details = oriel_allocate((size_t)region_count, sizeof *profile->details);
    for (int i = 0; i < region_count; i++) {
        struct slices *slices = &profile->details[i].slices;
        slices->length = timeline_export(timelines[i], regions[i].end, scale, slices->profiled);
        struct region *region = &profile->head.regions[i];
        *region = regions[i];
        region->begin = scaled(scale, ticks_between(scale->origin_ticks, region->begin));
        region->end = scaled(scale, ticks_between(scale->origin_ticks, region->end));
        region->split.profiled = scaled(scale, region->split.profiled);
    }
    pthread_mutex_unlock(&mutex);
}
