#include "tools/check/races/queries.h"

#include "base/errors.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"
#include "tools/common/text.h"

#include <stdlib.h>

/* A question about a site is shorter than any query, which tells the two apart. A query and its
 * answer are each followed by a clock. */
struct site_question {
    oriel_stack_id stack;
    uint32_t milestone;
    uint16_t routine;
};

struct site_answer {
    char routine[ORIEL_ROUTINE_BYTES];
    struct oriel_approach approach;
    size_t bytes;
    char stack[ORIEL_PACKED_STACK_BYTES];
};

static struct oriel_port port;
static atomic_bool runs;
static atomic_int polling;

void oriel_query_answer(struct oriel_view view, struct oriel_query *query) {
    struct oriel_shadow_access *access = &query->access;
    struct oriel_access_record *record;
    oriel_tool_lock(&view.history->header->lock);
    view.clock->unseen |= oriel_host_flags->unseen;
    switch (query->kind) {
    case ORIEL_QUERY_CHECK: oriel_shadow_check(view, access); break;
    case ORIEL_QUERY_OBSERVE: oriel_shadow_observe(view, access); break;
    case ORIEL_QUERY_QUIET:
        query->answer = oriel_order_quiet(view, &access->operation, query->quiets);
        break;
    case ORIEL_QUERY_IS_BEFORE:
        record = oriel_record_find(view.history, access->record);
        query->answer =
            !record || oriel_order_record_before(view, record) ||
            (view.clock->unseen &&
             oriel_order_is_over(view.history,
                                 &(struct oriel_shadow_entry){.record = (uint32_t)access->record}));
        break;
    case ORIEL_QUERY_MARK_COMPLETE:
        record = oriel_record_find(view.history, access->record);
        if (record) oriel_order_mark_complete(view, record);
        break;
    case ORIEL_QUERY_SEND:
        oriel_clock_join(oriel_mailbox(view.history, access->operation.pe), view.clock);
        break;
    }
    oriel_spin_unlock(&view.history->header->lock);
}

static size_t answer_query(const struct oriel_query *question, struct oriel_query *answer) {
    struct oriel_clock *clock = (void *)(answer + 1);
    *answer = *question;
    oriel_clock_copy(clock, (const void *)(question + 1));
    oriel_query_answer((struct oriel_view){oriel_own_history(), clock}, answer);
    return sizeof *answer + oriel_clock_bytes(clock->length);
}

static size_t answer_site(const struct site_question *question, struct site_answer *answer) {
    memset(answer, 0, sizeof *answer);
    memcpy(answer->routine, oriel_own_history()->header->routines[question->routine],
           sizeof answer->routine);
    oriel_milestones_read(oriel_own_history(), question->milestone, &answer->approach);
    const void *stack = oriel_stack_pack(question->stack, &answer->bytes);
    if (stack) memcpy(answer->stack, stack, answer->bytes);
    return sizeof *answer;
}

static size_t answer(int pe, const void *question, size_t bytes, void *reply) {
    (void)pe;
    return bytes == sizeof(struct site_question) ? answer_site(question, reply)
                                                 : answer_query(question, reply);
}

static bool serve(void) {
    polling++;
    bool worked = runs && port.poll(port.number);
    polling--;
    return worked;
}

void oriel_queries_start(void) {
    if (oriel_runtime.job->one_host) return;
    port = oriel_runtime.open_port(&(struct oriel_port_options){
        .number = ORIEL_PORT_RACES, .receive = answer, .poller = serve});
    runs = true;
}

void oriel_queries_stop(const struct oriel_call *call) {
    if (!atomic_exchange(&runs, false)) return;
    while (polling) sched_yield();
    port.close(port.number, call);
}

void oriel_query_remote(int pe, struct oriel_query *query, struct oriel_clock *clock) {
    size_t room = sizeof *query + oriel_clock_capacity();
    struct oriel_query *message = oriel_allocate_raw(room);
    *message = *query;
    oriel_clock_copy((void *)(message + 1), clock);
    port.ask(port.number, pe, message, sizeof *query + oriel_clock_bytes(clock->length), message,
             room);
    *query = *message;
    oriel_clock_copy(clock, (const void *)(message + 1));
    free(message);
}

static struct site_answer ask_about_site(int pe, struct site_question question) {
    struct site_answer site;
    port.ask(port.number, pe, &question, sizeof question, &site, sizeof site);
    return site;
}

char *oriel_query_routine(int pe, uint16_t routine) {
    const struct oriel_history_header *mate = oriel_histories[pe].header;
    if (mate) return oriel_format("%s", mate->routines[routine]);
    struct site_answer site = ask_about_site(pe, (struct site_question){.routine = routine});
    return oriel_format("%s", site.routine);
}

void oriel_query_approach(int pe, uint32_t milestone, struct oriel_approach *approach) {
    if (oriel_histories[pe].header)
        oriel_milestones_read(&oriel_histories[pe], milestone, approach);
    else
        *approach = ask_about_site(pe, (struct site_question){.milestone = milestone}).approach;
}

char *oriel_query_line(int pe, oriel_stack_id stack) {
    if (!oriel_histories[pe].header) {
        struct site_answer site = ask_about_site(pe, (struct site_question){.stack = stack});
        oriel_stack_unpack(site.stack, site.bytes);
    }
    return oriel_stack_line(stack);
}
