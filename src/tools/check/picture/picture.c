#include "tools/check/picture/picture.h"

#include "tools/check/picture/excerpts.h"
#include "tools/check/picture/lanes.h"
#include "tools/check/picture/remote_trails.h"
#include "tools/common/command.h"
#include "tools/common/json.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"
#include "tools/common/symbols/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const unsigned char oriel_page_head[] = {
#include "page_head.inc"
};

const unsigned char oriel_page_tail[] = {
#include "page_tail.inc"
};

static const char *const kind_names[] = {[ORIEL_STEP_OTHER] = "other",
                                         [ORIEL_STEP_PUT] = "put",
                                         [ORIEL_STEP_GET] = "get",
                                         [ORIEL_STEP_ATOMIC] = "atomic",
                                         [ORIEL_STEP_ORDERING] = "ordering",
                                         [ORIEL_STEP_TEST] = "condition",
                                         [ORIEL_STEP_WAIT] = "condition",
                                         [ORIEL_STEP_LOCK] = "lock",
                                         [ORIEL_STEP_COLLECTIVE] = "collective",
                                         [ORIEL_STEP_BARRIER] = "barrier"};

static struct oriel_picture_sources given;

bool oriel_report_is_page(void) {
    const char *name = oriel_runtime.settings->report.text;
    const char *ending = name ? strrchr(name, '.') : NULL;
    return ending && (!strcasecmp(ending, ".html") || !strcasecmp(ending, ".htm"));
}

void oriel_picture_start(const struct oriel_call *call, struct oriel_picture_sources sources) {
    if (!given.name_of) oriel_trails_start(call); /* they go on if the program initializes again */
    given = sources;
    oriel_remote_trails_start();
}

void oriel_picture_stop(const struct oriel_call *call) { oriel_remote_trails_stop(call); }

static const char *boolean(bool value) { return value ? "true" : "false"; }

/* Prints a comma first, and nothing for NULL. */
static void print_text(FILE *to, const char *key, const char *text) {
    if (!text) return;
    fprintf(to, ",\"%s\":", key);
    oriel_json_string(to, text);
}

void oriel_picture_print_run(FILE *to) {
    fprintf(to, "\"properties\":{\"pes\":%d,\"seesLoadsAndStores\":%s,\"command\":[",
            oriel_runtime.job->npes, boolean(given.sees_loads_and_stores));
    char **words = oriel_command_line();
    for (size_t i = 0; words[i]; i++) {
        if (i) fputc(',', to);
        oriel_json_string(to, words[i]);
    }
    fputs("]},", to);
}

static void print_frame(FILE *to, const struct oriel_frame *frame) {
    char *function = oriel_short_name(frame->function);
    fprintf(to, "{\"line\":%d", frame->line);
    print_text(to, "file", oriel_relative_path(frame->file));
    print_text(to, "place", frame->bare_place);
    print_text(to, "function", function);
    fputc('}', to);
    free(function);
}

/* The user's own line. With `whole_stack`, also the program's other frames. */
static void print_where(FILE *to, oriel_stack_id stack, bool whole_stack,
                        struct oriel_excerpts *excerpts) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    size_t count = oriel_stack_frames(stack, frames);
    const struct oriel_frame *user = oriel_user_frame(frames, count);
    if (user) {
        fputs(",\"at\":", to);
        print_frame(to, user);
        oriel_excerpts_add(excerpts, user);
    }
    if (!whole_stack) return;
    fputs(",\"stack\":[", to);
    for (size_t i = 0, printed = 0; i < count; i++) {
        if (frames[i].is_library) continue;
        if (printed++) fputc(',', to);
        print_frame(to, &frames[i]);
    }
    fputc(']', to);
}

static void print_sides(FILE *to, const struct oriel_finding *finding,
                        struct oriel_excerpts *excerpts) {
    fputs(",\"sides\":[", to);
    for (int i = 0, printed = 0; i < ORIEL_MOST_SIDES; i++) {
        const struct oriel_side *side = &finding->sides[i];
        if (!oriel_side_exists(side)) continue;
        fprintf(to, "%s{\"index\":%d,\"pe\":%d", printed++ ? "," : "", i, side->pe);
        if (side->waits_for_pe) fprintf(to, ",\"waitsFor\":%d", side->awaited_pe);
        print_text(to, "role", side->role);
        print_text(to, "verb", side->verb);
        print_text(to, "memory", side->memory);
        print_where(to, side->stack, true, excerpts);
        fputc('}', to);
    }
    fputc(']', to);
}

/* By this a wait names the step whose write it has seen. */
static void print_id(FILE *to, struct oriel_seen_write write) {
    fprintf(to, "\"%d-%" PRIu32 "-%" PRIx64 "\"", write.pe, write.milestone, write.stack);
}

static void print_step(FILE *to, int pe, const struct oriel_lane_step *shown,
                       struct oriel_excerpts *excerpts) {
    const struct oriel_step *step = &shown->step;
    fputs("{\"id\":", to);
    print_id(to, (struct oriel_seen_write){pe, step->moment.milestone, step->stack});
    fprintf(to,
            ",\"kind\":\"%s\",\"sides\":%u,\"barriers\":%" PRIu64 ",\"calls\":%" PRIu64
            ",\"unfinished\":%s,\"targetsVary\":%s,\"placesVary\":%s,\"saw\":[",
            kind_names[step->kind], shown->sides, step->barriers, step->calls,
            boolean(step->unfinished), boolean(step->targets_vary), boolean(step->places_vary));
    for (int i = 0; i < ORIEL_SEEN_WRITES && step->seen[i].stack; i++) {
        if (i) fputc(',', to);
        print_id(to, step->seen[i]);
    }
    fputc(']', to);
    if (step->target != ORIEL_NO_TARGET) fprintf(to, ",\"target\":%d", step->target);
    char *memory = step->has_place ? given.name_of(step->place) : NULL;
    print_text(to, "memory", memory);
    free(memory);
    print_text(to, "routine", step->routine);
    print_where(to, step->stack, false, excerpts);
    fputc('}', to);
}

/* A null stands for steps that are left out. */
static void print_lane(FILE *to, const struct oriel_lane *lane, struct oriel_excerpts *excerpts) {
    fprintf(to, "{\"pe\":%d,\"known\":%s,\"steps\":[", lane->pe, boolean(lane->is_known));
    for (size_t i = 0, printed = 0; i < lane->count; i++) {
        const struct oriel_lane_step *step = &lane->steps[i];
        bool begins_gap = !step->is_shown && (!i || step[-1].is_shown);
        /* The steps that a trail has lost may lie on either side of a very old access. */
        bool follows_loss =
            step->is_shown && lane->lost_steps && (!i || (i == 1 && step[-1].sides));
        if (begins_gap || follows_loss) fputs(printed++ ? ",null" : "null", to);
        if (!step->is_shown) continue;
        if (printed++) fputc(',', to);
        print_step(to, lane->pe, step, excerpts);
    }
    fputs("]}", to);
}

void oriel_picture_print_finding(FILE *to, const struct oriel_finding *finding,
                                 const char *message) {
    struct oriel_excerpts *excerpts = oriel_allocate(1, sizeof *excerpts);
    struct oriel_lanes *lanes = oriel_lanes_of(finding);
    fprintf(to, "\"properties\":{\"pe\":%d", oriel_runtime.job->pe);
    print_text(to, "routine", finding->routine);
    print_text(to, "message", message);
    print_sides(to, finding, excerpts);
    fputs(",\"lanes\":[", to);
    for (size_t i = 0; i < lanes->count; i++) {
        if (i) fputc(',', to);
        print_lane(to, &lanes->of[i], excerpts);
    }
    fputs("],\"source\":", to);
    oriel_excerpts_print(to, excerpts);
    fputs("},", to);
    free(lanes);
    free(excerpts);
}
