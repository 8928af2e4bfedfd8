/* summary.json. docs/profiling.md describes the format. */
#include "tools/common/json.h"
#include "tools/profile/report/run.h"

#include <inttypes.h>

/* Goes up when a field is removed or changes its meaning. */
enum { FORMAT_VERSION = 1 };

static const char *comma(int items_before) { return items_before ? ", " : ""; }

static void write_routines(FILE *to, const struct counts *counts, const char *indent) {
    fprintf(to, "%s\"routines\": {", indent);
    for (int routine = 0, written = 0; routine < ROUTINES; routine++) {
        const struct routine_count *count = &counts->routines[routine];
        if (!count->calls) continue;
        fprintf(to,
                "%s\n%s  \"%s\": {\"kind\": \"%s\", \"calls\": %" PRIu64 ", \"bytes\": %" PRIu64
                ", \"time_ns\": %" PRIu64 ", \"longest_ns\": %" PRIu64 "}",
                written++ ? "," : "", indent, routines[routine].name,
                kind_names[routines[routine].kind], count->calls, count->bytes, count->time,
                count->longest);
    }
    fprintf(to, "\n%s},\n", indent);
}

static void write_split(FILE *to, const struct split *split) {
    fprintf(to,
            "\"profiled_ns\": %" PRIu64 ", \"computing_ns\": %" PRIu64
            ", \"communicating_ns\": %" PRIu64 ", \"waiting_ns\": %" PRIu64
            ", \"waiting_ns_by_kind\": {",
            split->profiled, total_computing(split), split->communicating, total_waiting(split));
    for (int i = 0; i < WAITING_KINDS; i++)
        fprintf(to, "%s\"%s\": %" PRIu64, comma(i), kind_names[FIRST_WAITING_KIND + i],
                split->waiting[i]);
    fputc('}', to);
}

/* The slices that begin before `end`, with each `merged` of them as one. */
static void write_slices(FILE *to, const char *key, const uint64_t *slices, uint64_t length,
                         uint64_t end, int merged) {
    fprintf(to, ", \"%s\": [", key);
    for (int i = 0; i < TIME_SLICES && (uint64_t)i * length < end; i += merged) {
        uint64_t sum = 0;
        for (int j = i; j < i + merged; j++) sum += slices[j];
        fprintf(to, "%s%" PRIu64, i ? "," : "", sum);
    }
    fputc(']', to);
}

/* A region has half as many slices as the run, since there may be many regions. */
static void write_timeline(FILE *to, const struct slices *slices, uint64_t end, bool of_region) {
    int merged = of_region ? 2 : 1;
    fprintf(to, "\"timeline\": {\"slice_ns\": %" PRIu64, slices->length * (uint64_t)merged);
    if (of_region) write_slices(to, "profiled_ns", slices->profiled, slices->length, end, merged);
    write_slices(to, "waiting_ns", slices->waiting, slices->length, end, merged);
    write_slices(to, "communicating_ns", slices->communicating, slices->length, end, merged);
    fputc('}', to);
}

static void write_sizes(FILE *to, const struct sizes *sizes) {
    fputs("\"sizes\": {", to);
    for (int kind = 0; kind < MOVING_KINDS; kind++) {
        fprintf(to, "%s\"%s\": [", comma(kind), kind_names[kind]);
        for (int size = 0, written = 0; size < SIZE_CLASSES; size++) {
            struct volume volume = sizes->of[kind][size];
            if (!volume.messages) continue;
            fprintf(to,
                    "%s{\"up_to_bytes\": %" PRIu64 ", \"messages\": %" PRIu64
                    ", \"bytes\": %" PRIu64 "}",
                    comma(written++), (UINT64_C(1) << size) / 2, volume.messages, volume.bytes);
        }
        fputc(']', to);
    }
    fputc('}', to);
}

static struct volume sent(const struct peer_count *peers, int regions, int npes, int kind, int pe) {
    struct volume sum = {0};
    for (int region = 0; region < regions; region++)
        add_volume(&sum, peers[region * npes + pe].kinds[kind]);
    return sum;
}

static void write_traffic(FILE *to, const struct peer_count *peers, int regions, int npes) {
    fputs("      \"traffic\": {", to);
    for (int kind = 0; kind < MOVING_KINDS; kind++) {
        fprintf(to, "%s\n        \"%s\": {\"messages\": [", kind ? "," : "", kind_names[kind]);
        for (int pe = 0; pe < npes; pe++)
            fprintf(to, "%s%" PRIu64, pe ? "," : "", sent(peers, regions, npes, kind, pe).messages);
        fputs("], \"bytes\": [", to);
        for (int pe = 0; pe < npes; pe++)
            fprintf(to, "%s%" PRIu64, pe ? "," : "", sent(peers, regions, npes, kind, pe).bytes);
        fputs("]}", to);
    }
    fputs("\n      },\n", to);
}

/* Only the targets that got something, since most regions use few. */
static void write_targets(FILE *to, const struct peer_count *peers, int npes) {
    fputs(", \"targets\": {", to);
    for (int kind = 0; kind < MOVING_KINDS; kind++) {
        fprintf(to, "%s\"%s\": [", comma(kind), kind_names[kind]);
        for (int pe = 0, written = 0; pe < npes; pe++) {
            struct volume volume = peers[pe].kinds[kind];
            if (volume.messages)
                fprintf(to, "%s[%d,%" PRIu64 ",%" PRIu64 "]", written++ ? "," : "", pe,
                        volume.messages, volume.bytes);
        }
        fputc(']', to);
    }
    fputc('}', to);
}

static void write_regions(FILE *to, const struct pe_profile *profile, int npes) {
    fputs("      \"regions\": [", to);
    for (int i = 0, written = 0; i < profile->head.region_count; i++) {
        const struct region *region = &profile->head.regions[i];
        if (!region->split.profiled) continue;
        fprintf(to, "%s\n        {\"name\": ", written++ ? "," : "");
        oriel_json_string(to, region->name);
        fprintf(to, ", \"begin_ns\": %" PRIu64 ", \"end_ns\": %" PRIu64 ", ", region->begin,
                region->end);
        write_split(to, &region->split);
        write_targets(to, profile->peers + (size_t)i * (size_t)npes, npes);
        fputs(",\n         ", to);
        write_sizes(to, &profile->details[i].sizes);
        fputs(",\n         ", to);
        write_timeline(to, &profile->details[i].slices, region->end - region->begin, true);
        fputc('}', to);
    }
    fputs("\n      ],\n", to);
}

static void write_tally(FILE *to, struct tally tally) {
    fprintf(to, "\"calls\": %" PRIu64 ", \"bytes\": %" PRIu64 ", \"time_ns\": %" PRIu64,
            tally.calls, tally.bytes, tally.time);
}

static void write_text(FILE *to, const char *before, const char *key, const char *text) {
    fprintf(to, "%s\"%s\": ", before, key);
    oriel_json_string(to, text);
}

static void write_line(FILE *to, const char *before, const struct source_line *line) {
    fprintf(to, "%s{\"number\": %d", before, line->frame->line);
    write_text(to, ", ", "place", source_place(line).text);
    write_text(to, ", ", "function", line->frame->function);
    write_text(to, ", ", "source", source_text(line).text);
    fputc('}', to);
}

static void write_path(FILE *to, const struct source_path *path) {
    if (path->depth > 0) write_line(to, ",\n     \"line\": ", &path->lines[0]);
    if (path->depth > 1) write_line(to, ",\n     \"caller\": ", &path->lines[1]);
    fputs(",\n     \"outer_callers\": [", to);
    for (int i = 2; i < path->depth; i++) write_line(to, comma(i - 2), &path->lines[i]);
    fputc(']', to);
}

static void write_site(FILE *to, const struct job_site *site) {
    static const char *const targets[DISTANCES] = {"self", "host-mate", "other host"};
    static const char *const ways[ORIEL_ROUTES] = {"direct", "channel", "window"};
    const struct routine_info *info = &routines[site->routine];
    fprintf(to, "{\"routine\": \"%s\", \"kind\": \"%s\", ", info->name, kind_names[info->kind]);
    write_tally(to, site->total);
    fprintf(to, ", \"longest_ns\": %" PRIu64, site->counts.longest);
    write_text(to, ", ", "region", site->region);
    write_path(to, &site->path);
    fputs(",\n     \"routes\": [", to);
    for (int cell = 0, written = 0; cell < NO_TARGET; cell++) {
        if (!site->counts.routes[cell].calls) continue;
        fprintf(to, "%s{\"to\": \"%s\", \"by\": \"%s\", ", comma(written++),
                targets[cell / ORIEL_ROUTES], ways[cell % ORIEL_ROUTES]);
        write_tally(to, site->counts.routes[cell]);
        fputc('}', to);
    }
    fputs("]}", to);
}

/* Takes and returns the number of items that the array has. */
static size_t write_advice(FILE *to, const struct advice_list *list, size_t written) {
    for (const struct advice *advice = list->items; advice < list->items + list->count; advice++) {
        fprintf(to, "%s\n    {\"rule\": \"%s\", \"site\": %zu, \"at_stake_ns\": %" PRIu64,
                written++ ? "," : "", advice->rule, advice->site, advice->at_stake);
        write_text(to, ", ", "finding", advice->finding);
        write_text(to, ", ", "cure", advice->cure);
        fputc('}', to);
    }
    return written;
}

static void write_sites_and_advice(FILE *to, const struct run *run) {
    fputs("  \"sites\": [", to);
    for (size_t i = 0; i < run->site_count; i++) {
        fputs(i ? ",\n    " : "\n    ", to);
        write_site(to, run->sites[i]);
    }
    fputs("\n  ],\n  \"advice\": [", to);
    write_advice(to, &run->advice, 0);
    fputs("\n  ],\n  \"region_advice\": [", to);
    for (size_t i = 0, written = 0; i < run->region_count; i++)
        written = write_advice(to, &run->regions[i].advice, written);
    fprintf(to, "\n  ],\n  \"untimed_calls\": %" PRIu64 ",\n", run->untimed_calls);
    write_text(to, "  ", "lines_remedy", run->lines_remedy ? run->lines_remedy : "");
    fputs(",\n", to);
}

void summary_begin(FILE *to, const struct run *run) {
    fprintf(to, "{\n  \"format_version\": %d,\n  \"oriel_version\": \"%s\",\n  \"program\": ",
            FORMAT_VERSION, ORIEL_VERSION);
    oriel_json_string(to, run->command[0]);
    fputs(",\n  \"arguments\": [", to);
    for (int i = 1; run->command[i]; i++) {
        fputs(comma(i - 1), to);
        oriel_json_string(to, run->command[i]);
    }
    struct tm fields;
    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&run->started, &fields));
    fprintf(to, "],\n  \"started\": \"%s\",\n  \"ended_by\": \"%s\",\n  \"n_pes\": %d,\n", started,
            run->ended_by, run->npes);
    if (run->predicted_for) {
        fputs("  \"predicted_for\": ", to);
        oriel_json_string(to, run->predicted_for);
        fputs(",\n", to);
    }
    fputs("  \"pes\": [", to);
}

void summary_pe(FILE *to, const struct run *run, const struct pe_profile *profile) {
    const struct pe_profile_head *head = &profile->head;
    fprintf(to, "%s\n    {\n      \"pe\": %d,\n      \"host\": ", run->gathered_pes ? "," : "",
            head->pe);
    oriel_json_string(to, head->host);
    fprintf(to, ",\n      \"oversubscribed\": %s", head->crowded ? "true" : "false");
    fprintf(to,
            ",\n      \"first_pe_on_host\": %d,\n      \"threads\": %" PRIu32
            ",\n      \"init_ns\": %" PRIu64 ",\n      \"elapsed_ns\": %" PRIu64 ",\n      ",
            head->first_on_host, head->threads, head->init, head->elapsed);
    write_split(to, &head->split);
    fputs(",\n      ", to);
    write_timeline(to, &head->slices, head->elapsed, false);
    fputs(",\n", to);
    write_regions(to, profile, run->npes);
    write_routines(to, &head->counts, "      ");
    write_traffic(to, profile->peers, head->region_count, run->npes);
    fprintf(to, "      \"trace\": {\"events\": %" PRIu64 ", \"dropped\": %" PRIu64 "}\n    }",
            head->events, head->dropped_events);
}

void summary_end(FILE *to, const struct run *run) {
    fprintf(to, "\n  ],\n  \"complete\": %s,\n  \"elapsed_ns\": %" PRIu64 ",\n",
            run->gathered_pes == run->npes ? "true" : "false", run->elapsed);
    write_routines(to, &run->counts, "  ");
    fputs("  ", to);
    write_sizes(to, &run->counts.sizes);
    fputs(",\n", to);
    write_sites_and_advice(to, run);
    fprintf(to,
            "  \"trace\": {\"events\": %" PRIu64 ", \"dropped\": %" PRIu64
            ", \"limit_per_pe\": %" PRIu64 "}\n}\n",
            run->events, run->dropped_events, run->event_limit);
}
