/* The short summary on standard error. */
#include "profile/run.h"

#include <inttypes.h>

enum { SHOWN_ROUTINES = 6 };

struct quantity {
    char text[32];
};

static struct quantity quantity(double value, double step, const char *const *units) {
    int unit = 0;
    for (; value >= step && units[unit + 1]; unit++) value /= step;
    int decimals = !unit || value >= 100 ? 0 : value >= 10 ? 1 : 2;
    struct quantity result;
    snprintf(result.text, sizeof result.text, "%.*f %s", decimals, value, units[unit]);
    return result;
}

static struct quantity duration(uint64_t ns) {
    return quantity((double)ns, 1000, (const char *[]){"ns", "us", "ms", "s", NULL});
}

static struct quantity size(uint64_t bytes) {
    return quantity((double)bytes, 1024, (const char *[]){"B", "KiB", "MiB", "GiB", "TiB", NULL});
}

static double percent(uint64_t part, uint64_t whole) {
    return whole ? 100 * (double)part / (double)whole : 0;
}

static void write_routines(FILE *to, const struct run *run) {
    const struct routine_count *counts = run->counts.routines;
    bool shown[ROUTINES] = {false};
    fprintf(to, "  %-36s %12s %10s %10s %7s\n", "routine", "calls", "bytes", "time", "of run");
    for (int row = 0; row < SHOWN_ROUTINES; row++) {
        int top = -1;
        for (int i = 0; i < ROUTINES; i++)
            if (counts[i].calls && !shown[i] && (top < 0 || counts[i].time > counts[top].time))
                top = i;
        if (top < 0) return;
        shown[top] = true;
        fprintf(to, "  %-36s %12" PRIu64 " %10s %10s %6.1f%%\n", routines[top].name,
                counts[top].calls, counts[top].bytes ? size(counts[top].bytes).text : "-",
                duration(counts[top].time).text, percent(counts[top].time, run->profiled));
    }
}

void digest_write(FILE *to, const struct run *run, const char *folder) {
    fprintf(to, "oriel: profile of %s: %d PE%s, %s\n", run->command[0], run->npes,
            run->npes == 1 ? "" : "s", duration(run->elapsed).text);
    write_routines(to, run);
    fprintf(to, "  Waiting took %.0f%% of the run", percent(run->waiting, run->profiled));
    if (run->gathered_pes > 1)
        fprintf(to, ": least on PE %d (%.0f%%), most on PE %d (%.0f%%)", run->least_waiting.pe,
                100 * run->least_waiting.waiting, run->most_waiting.pe,
                100 * run->most_waiting.waiting);
    fputs(".\n", to);
    if (run->gathered_pes < run->npes)
        fprintf(to, "  The job ended in %s, and the profile covers %d of its %d PEs.\n",
                run->ended_by, run->gathered_pes, run->npes);
    if (run->dropped_events)
        fprintf(to,
                "  The trace dropped %" PRIu64 " of %" PRIu64
                " events (see ORIEL_PROFILE_EVENTS). All are counted.\n",
                run->dropped_events, run->events + run->dropped_events);
    if (folder) fprintf(to, "  Open %s/report.html\n", folder);
}
