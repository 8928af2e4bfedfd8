/* The short summary on standard error. */
#include "tools/profile/report/run.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* Ten lines: the two of the head, the table's heading, and these for sites, advice and notes. */
enum { FREE_LINES = 7, FEWEST_SITES = 2 };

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

/* A name from the program must not steer the terminal. */
static void write_plain(FILE *to, const char *text) {
    for (; *text; text++) fputc(iscntrl((unsigned char)*text) ? '?' : *text, to);
}

/* The folders of a file outside the working directory are left to the page. */
static void write_line(FILE *to, const struct source_line *line) {
    struct short_text place = source_place(line);
    const char *shown = place.text[0] == '/' ? strrchr(place.text, '/') + 1 : place.text;
    bool named = line->frame && !line->frame->line && line->frame->function[0];
    write_plain(to, named ? line->frame->function : shown);
}

/* Of a long path, the outermost lines say most about which part of the program it is. */
static void write_place(FILE *to, const struct job_site *site) {
    enum { INNER_LINES = 2, OUTER_LINES = 2 };
    write_line(to, site->path.lines);
    for (int i = 1; i < site->path.depth; i++) {
        if (i < INNER_LINES || i >= site->path.depth - OUTER_LINES) {
            fputs(" from ", to);
            write_line(to, &site->path.lines[i]);
        } else if (i == INNER_LINES) {
            fputs(" ...", to);
        }
    }
}

static void write_head(FILE *to, const struct run *run) {
    const struct split *split = &run->split;
    fputs(run->predicted_for ? "oriel: predicted profile of " : "oriel: profile of ", to);
    write_plain(to, run->command[0]);
    fprintf(to, ": %d PE%s", run->npes, run->npes == 1 ? "" : "s");
    if (run->hosts > 1) fprintf(to, " on %d hosts", run->hosts);
    fprintf(to, ", %s\n  Computing %.0f%%, communicating %.0f%%, waiting %.0f%%",
            duration(run->elapsed).text, percent(total_computing(split), split->profiled),
            percent(split->communicating, split->profiled),
            percent(total_waiting(split), split->profiled));
    if (run->gathered_pes > 1)
        fprintf(to, ": least on PE %d (%.0f%%), most on PE %d (%.0f%%)", run->least_waiting.pe,
                100 * run->least_waiting.waiting, run->most_waiting.pe,
                100 * run->most_waiting.waiting);
    fputs(".\n", to);
}

static void write_advice(FILE *to, const struct run *run, const struct advice *advice) {
    fputs("  Advice: ", to);
    write_place(to, run->sites[advice->site]);
    fprintf(to, ": %s (%.0f%% of the run).\n    %s\n", advice->finding,
            percent(advice->at_stake, run->split.profiled), advice->cure);
}

static void write_sites(FILE *to, const struct run *run, size_t rows) {
    fprintf(to, "  %7s %10s %10s  %-28s %s\n", "of run", "calls", "bytes", "routine", "line");
    for (size_t i = 0; i < rows && i < run->site_count; i++) {
        const struct job_site *site = run->sites[i];
        fprintf(to, "  %6.1f%% %10" PRIu64 " %10s  %-28s ",
                percent(site->total.time, run->split.profiled), site->total.calls,
                site->total.bytes ? size(site->total.bytes).text : "-",
                routines[site->routine].name);
        write_place(to, site);
        fputc('\n', to);
    }
}

static void write_notes(FILE *to, const struct run *run) {
    if (run->gathered_pes < run->npes)
        fprintf(to, "  The job ended in %s, and the profile covers %d of its %d PEs.\n",
                run->ended_by, run->gathered_pes, run->npes);
    if (run->lines_remedy) fprintf(to, "  %s\n", run->lines_remedy);
    if (run->dropped_events)
        fprintf(to, "  The trace dropped %" PRIu64 " of %" PRIu64 " events. Counts are exact%s.\n",
                run->dropped_events, run->events + run->dropped_events,
                run->untimed_calls ? "; the times of short loads and stores are sampled" : "");
}

void digest_write(FILE *to, const struct run *run, const char *folder) {
    int lines =
        FREE_LINES - (run->gathered_pes < run->npes) - !!run->lines_remedy - !!run->dropped_events;
    write_head(to, run);
    for (int i = 0; i < run->advice.count && lines - 2 >= FEWEST_SITES; i++, lines -= 2)
        write_advice(to, run, &run->advice.items[i]);
    write_sites(to, run, (size_t)lines);
    write_notes(to, run);
    if (folder) fprintf(to, "  Open %s/report.html\n", folder);
}
