/* summary.json. docs/profiling.md describes the format. */
#include "profile/json.h"
#include "profile/run.h"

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

static void write_waiting(FILE *to, const struct pe_profile_head *head) {
    const struct waiting *waiting = &head->waiting;
    fprintf(to, "      \"waiting_ns\": %" PRIu64 ",\n      \"waiting_ns_by_kind\": {",
            total_waiting(waiting));
    for (int i = 0; i < WAITING_KINDS; i++)
        fprintf(to, "%s\"%s\": %" PRIu64, comma(i), kind_names[FIRST_WAITING_KIND + i],
                waiting->kinds[i]);
    fprintf(to, "},\n      \"timeline\": {\"slice_ns\": %" PRIu64 ", \"waiting_ns\": [",
            waiting->slice_length);
    for (int i = 0; i < TIME_SLICES && (uint64_t)i * waiting->slice_length < head->elapsed; i++)
        fprintf(to, "%s%" PRIu64, i ? "," : "", waiting->slices[i]);
    fputs("]},\n", to);
}

static void write_traffic(FILE *to, const struct peer_count *peers, int npes) {
    fputs("      \"traffic\": {", to);
    for (int kind = 0; kind < MOVING_KINDS; kind++) {
        fprintf(to, "%s\n        \"%s\": {\"messages\": [", kind ? "," : "", kind_names[kind]);
        for (int pe = 0; pe < npes; pe++)
            fprintf(to, "%s%" PRIu64, pe ? "," : "", peers[pe].kinds[kind].messages);
        fputs("], \"bytes\": [", to);
        for (int pe = 0; pe < npes; pe++)
            fprintf(to, "%s%" PRIu64, pe ? "," : "", peers[pe].kinds[kind].bytes);
        fputs("]}", to);
    }
    fputs("\n      },\n", to);
}

static void write_sizes(FILE *to, const struct counts *counts) {
    fputs("  \"sizes\": {", to);
    for (int kind = 0; kind < MOVING_KINDS; kind++) {
        fprintf(to, "%s\n    \"%s\": [", kind ? "," : "", kind_names[kind]);
        for (int size = 0, written = 0; size < SIZE_CLASSES; size++) {
            struct volume volume = counts->sizes[kind][size];
            if (!volume.messages) continue;
            fprintf(to,
                    "%s{\"up_to_bytes\": %" PRIu64 ", \"messages\": %" PRIu64
                    ", \"bytes\": %" PRIu64 "}",
                    comma(written++), (UINT64_C(1) << size) / 2, volume.messages, volume.bytes);
        }
        fputc(']', to);
    }
    fputs("\n  },\n", to);
}

void summary_begin(FILE *to, const struct run *run) {
    fprintf(to, "{\n  \"format_version\": %d,\n  \"oriel_version\": \"%s\",\n  \"program\": ",
            FORMAT_VERSION, ORIEL_VERSION);
    json_string(to, run->command[0]);
    fputs(",\n  \"arguments\": [", to);
    for (int i = 1; run->command[i]; i++) {
        fputs(comma(i - 1), to);
        json_string(to, run->command[i]);
    }
    struct tm fields;
    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&run->started, &fields));
    fprintf(to, "],\n  \"started\": \"%s\",\n  \"ended_by\": \"%s\",\n  \"n_pes\": %d,\n", started,
            run->ended_by, run->npes);
    fputs("  \"pes\": [", to);
}

void summary_pe(FILE *to, const struct run *run, const struct pe_profile *profile) {
    const struct pe_profile_head *head = &profile->head;
    fprintf(to, "%s\n    {\n      \"pe\": %d,\n      \"host\": ", run->gathered_pes ? "," : "",
            head->pe);
    json_string(to, head->host);
    fprintf(to, ",\n      \"oversubscribed\": %s", head->crowded ? "true" : "false");
    fprintf(to,
            ",\n      \"threads\": %" PRIu32 ",\n      \"elapsed_ns\": %" PRIu64
            ",\n      \"profiled_ns\": %" PRIu64 ",\n",
            head->threads, head->elapsed, head->profiled);
    write_waiting(to, head);
    write_routines(to, &head->counts, "      ");
    write_traffic(to, profile->peers, run->npes);
    fprintf(to, "      \"trace\": {\"events\": %" PRIu64 ", \"dropped\": %" PRIu64 "}\n    }",
            head->events, head->dropped_events);
}

void summary_end(FILE *to, const struct run *run) {
    fprintf(to, "\n  ],\n  \"complete\": %s,\n  \"elapsed_ns\": %" PRIu64 ",\n",
            run->gathered_pes == run->npes ? "true" : "false", run->elapsed);
    write_routines(to, &run->counts, "  ");
    write_sizes(to, &run->counts);
    fprintf(to,
            "  \"trace\": {\"events\": %" PRIu64 ", \"dropped\": %" PRIu64
            ", \"limit_per_pe\": %" PRIu64 "}\n}\n",
            run->events, run->dropped_events, run->event_limit);
}
