#include "tools/check/misuse/portability.h"

#include "base/errors.h"

enum { MOST_WARNINGS = 256 };

static atomic_bool watching;

void oriel_portability_watch(bool checking) { watching = checking; }

static bool is_new(const char *routine, const char *habit) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static struct { const char *routine, *habit; } warned[MOST_WARNINGS];
    static int count;
    pthread_mutex_lock(&mutex);
    int i = 0;
    while (i < count && (warned[i].routine != routine || warned[i].habit != habit)) i++;
    bool added = i == count && count < MOST_WARNINGS;
    if (added) {
        warned[count].routine = routine;
        warned[count++].habit = habit;
    }
    pthread_mutex_unlock(&mutex);
    return added;
}

void oriel_not_portable(struct oriel_site site, const char *habit, const char *advice) {
    if (watching && is_new(site.routine, habit))
        oriel_warn(site, "not portable: %s; %s", habit, advice);
}

void shmemx_oriel_not_portable(const char *routine, const void *caller, const char *advice) {
    oriel_not_portable((struct oriel_site){routine, caller}, "OpenSHMEM 1.6 has no such routine",
                       advice);
}
