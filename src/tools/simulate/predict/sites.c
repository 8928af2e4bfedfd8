#include "tools/simulate/predict/sites.h"

#include "tools/common/python/stacks.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SLOTS = 4093, PROBES = 32, SMALLEST_SHARE = 1000 };

static struct entry {
    struct oriel_site site;
    uint64_t before_ns, inside_ns;
} entries[SLOTS];

/* In a program with thousands of sites, some may find no slot and go uncounted. */
void oriel_sites_add(struct oriel_site site, uint64_t before_ns, uint64_t inside_ns) {
    site.caller = oriel_python_caller(site.caller);
    for (uintptr_t probe = 0; probe < PROBES; probe++) {
        struct entry *entry = &entries[((uintptr_t)site.caller + probe) % SLOTS];
        if (!entry->site.routine) entry->site = site;
        if (entry->site.caller != site.caller || entry->site.routine != site.routine) continue;
        entry->before_ns += before_ns;
        entry->inside_ns += inside_ns;
        return;
    }
}

static void write_line(FILE *file, const char *kind, uint64_t ns, const char *routine,
                       const char *line) {
    fprintf(file, "%d\t%s\t%" PRIu64 "\t%s%s%.*s\n", oriel_runtime.job->npes, kind, ns, routine,
            line ? " at " : "", line ? (int)strcspn(line, "\t\n") : 0, line ? line : "");
}

void oriel_sites_write(struct oriel_site caller, const char *path, uint64_t total_ns) {
    FILE *file = fopen(path, "a");
    if (!file) oriel_fail(caller, "cannot write to '%s': %s", path, strerror(errno));
    write_line(file, "total", total_ns, "", NULL);
    for (struct entry *entry = entries; entry < entries + SLOTS; entry++) {
        if (entry->before_ns + entry->inside_ns <= total_ns / SMALLEST_SHARE) continue;
        char *line = entry->site.caller ? oriel_line_of(entry->site.caller) : NULL;
        write_line(file, "before", entry->before_ns, entry->site.routine, line);
        write_line(file, "inside", entry->inside_ns, entry->site.routine, line);
        free(line);
    }
    if (fclose(file) != 0) oriel_fail(caller, "cannot write to '%s': %s", path, strerror(errno));
    memset(entries, 0, sizeof entries);
}
