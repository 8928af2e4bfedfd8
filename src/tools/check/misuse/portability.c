#include "tools/check/misuse/portability.h"

#include "base/errors.h"
#include "platform/platform.h"
#include "tools/check/report/verdict.h"

#include <string.h>

enum { MOST_WARNINGS = 256 };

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

void oriel_portability_warn(struct oriel_site site, const char *habit, const char *advice) {
    if (!is_new(site.routine, habit)) return;
    uint64_t fingerprint = oriel_hash_bytes(0, site.routine, strlen(site.routine));
    if (oriel_verdict_add_warning(oriel_hash_bytes(fingerprint, habit, strlen(habit))))
        oriel_warn(site, "not portable: %s; %s", habit, advice);
}
