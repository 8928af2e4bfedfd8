/* trace.json, in the Chrome trace format. A PE is a process there. Viewers take process 0 and
 * thread 0 for the kernel's idle task, so the ids start at 1, and the names hold the real numbers.
 */
#include "tools/common/json.h"
#include "tools/profile/report/run.h"

#include <inttypes.h>

enum { FORMAT_VERSION = 1 };

struct track {
    int process;
    uint64_t thread;
};

/* Viewers want thread ids that differ between processes, and a main thread's to be its process's.
 */
static struct track track_of(const struct run *run, int pe, uint32_t thread) {
    return (struct track){pe + 1, (uint64_t)thread * (uint64_t)run->npes + (uint64_t)pe + 1};
}

static void write_microseconds(FILE *to, const char *key, uint64_t ns) {
    fprintf(to, ",\"%s\":%" PRIu64 ".%03u", key, ns / 1000, (unsigned)(ns % 1000));
}

static void open_event(FILE *to, char phase, const char *name, struct track track) {
    fprintf(to, ",\n{\"ph\":\"%c\",\"name\":\"%s\",\"pid\":%d,\"tid\":%" PRIu64, phase, name,
            track.process, track.thread);
}

static void open_call(FILE *to, char phase, const struct event *event, struct track track,
                      uint64_t time) {
    const struct routine_info *info = &routines[event->routine];
    open_event(to, phase, info->name, track);
    fprintf(to, ",\"cat\":\"%s\"", kind_names[info->kind]);
    write_microseconds(to, "ts", time);
}

/* Events on a thread's track must nest, so an interleaved call becomes a pair of async events. */
static void write_call(FILE *to, const struct event *event, struct track track, uint64_t id) {
    if (event->interleaved) {
        open_call(to, 'b', event, track, event->begin);
        fprintf(to, ",\"id2\":{\"local\":\"0x%" PRIx64 "\"}}", id);
        open_call(to, 'e', event, track, event->begin + event->duration);
        fprintf(to, ",\"id2\":{\"local\":\"0x%" PRIx64 "\"}", id);
    } else {
        open_call(to, 'X', event, track, event->begin);
        write_microseconds(to, "dur", event->duration);
    }
    if (event->peer != NO_PEER)
        fprintf(to, ",\"args\":{\"pe\":%" PRId32 ",\"bytes\":%" PRIu64 "}", event->peer,
                event->bytes);
    else if (event->bytes)
        fprintf(to, ",\"args\":{\"bytes\":%" PRIu64 "}", event->bytes);
    fputc('}', to);
}

static void write_names(FILE *to, const struct run *run, const struct pe_profile_head *head) {
    char name[HOST_NAME_BYTES + 32];
    snprintf(name, sizeof name, "PE %d (%s)", head->pe, head->host);
    fprintf(to, "%s\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":",
            run->gathered_pes ? "," : "", track_of(run, head->pe, 0).process);
    oriel_json_string(to, name);
    fputs("}}", to);
    open_event(to, 'M', "process_sort_index", track_of(run, head->pe, 0));
    fprintf(to, ",\"args\":{\"sort_index\":%d}}", head->pe);
}

void trace_begin(FILE *to) { fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", to); }

void trace_pe(FILE *to, const struct run *run, const struct pe_profile *profile) {
    const struct pe_profile_head *head = &profile->head;
    write_names(to, run, head);
    uint32_t threads = 1;
    uint64_t last_end = 0;
    for (uint64_t i = 0; i < head->events; i++) {
        const struct event *event = &profile->events[i];
        write_call(to, event, track_of(run, head->pe, event->thread), run->events + i);
        if (event->thread >= threads) threads = event->thread + 1;
        if (event->begin + event->duration > last_end) last_end = event->begin + event->duration;
    }
    for (uint32_t thread = 0; thread < threads; thread++) {
        open_event(to, 'M', "thread_name", track_of(run, head->pe, thread));
        fprintf(to, ",\"args\":{\"name\":\"PE %d thread %" PRIu32 "\"}}", head->pe, thread);
    }
    if (!head->dropped_events) return;
    open_event(to, 'i', "trace full: later calls dropped", track_of(run, head->pe, 0));
    write_microseconds(to, "ts", last_end);
    fprintf(to, ",\"s\":\"p\",\"args\":{\"dropped\":%" PRIu64 "}}", head->dropped_events);
}

void trace_end(FILE *to, const struct run *run) {
    fprintf(to, "\n],\"otherData\":{\"format_version\":%d,\"program\":", FORMAT_VERSION);
    oriel_json_string(to, run->command[0]);
    fprintf(to, ",\"dropped_events\":%" PRIu64 "}}\n", run->dropped_events);
}
