#include "tools/check/races/queries.h"

#include "base/errors.h"
#include "base/progress.h"
#include "net/channel.h"

#include <stdlib.h>

enum { QUERY, SITE };

/* The data of each record starts with the addresses for its reply, which only the origin uses. */
struct question {
    struct oriel_query *origin_query;
    struct oriel_clock *origin_clock; /* the record's data ends with a copy */
    struct oriel_query query;
};

struct site_question {
    char *origin_routine;
    oriel_stack_id stack;
    uint16_t routine;
};

struct site_answer {
    char routine[ORIEL_ROUTINE_BYTES];
    size_t bytes;
    char stack[ORIEL_PACKED_STACK_BYTES];
};

static atomic_bool runs;
static atomic_int polling;

void oriel_query_answer(struct oriel_view view, struct oriel_query *query) {
    struct oriel_shadow_access *access = &query->access;
    struct oriel_access_record *record;
    oriel_spin_lock(&view.history->header->lock);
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

static void answer_query(const struct oriel_record *record, struct oriel_reply *reply) {
    const struct question *question = (const void *)(record + 1);
    struct oriel_query *query = (void *)reply->next;
    struct oriel_clock *clock = (void *)(query + 1);
    *query = question->query;
    oriel_clock_copy(clock, (const void *)(question + 1));
    oriel_query_answer((struct oriel_view){oriel_own_history(), clock}, query);
    reply->next += sizeof *query + oriel_clock_bytes(clock->length);
}

static void take_answer(const struct oriel_record *record, struct oriel_reply *reply) {
    const struct question *question = (const void *)(record + 1);
    const struct oriel_query *query = (const void *)reply->next;
    *question->origin_query = *query;
    oriel_clock_copy(question->origin_clock, (const void *)(query + 1));
    reply->next += sizeof *query + oriel_clock_bytes(question->origin_clock->length);
}

static void answer_site(const struct oriel_record *record, struct oriel_reply *reply) {
    const struct site_question *question = (const void *)(record + 1);
    struct site_answer *answer = memset(reply->next, 0, sizeof *answer);
    memcpy(answer->routine, oriel_own_history()->header->routines[question->routine],
           sizeof answer->routine);
    const void *stack = oriel_stack_pack(question->stack, &answer->bytes);
    if (stack) memcpy(answer->stack, stack, answer->bytes);
    reply->next += sizeof *answer;
}

static void take_site(const struct oriel_record *record, struct oriel_reply *reply) {
    const struct site_question *question = (const void *)(record + 1);
    const struct site_answer *answer = (const void *)reply->next;
    memcpy(question->origin_routine, answer->routine, sizeof answer->routine);
    oriel_stack_unpack(answer->stack, answer->bytes);
    reply->next += sizeof *answer;
}

static struct oriel_channel channel = {
    .inbox = {.tag = ORIEL_TAG_RACES,
              .kinds = {[QUERY] = {answer_query, take_answer}, [SITE] = {answer_site, take_site}}},
    .credits = ORIEL_BATCHES,
    .budget = SIZE_MAX};

static bool serve(void) {
    polling++;
    bool worked = runs && oriel_channel_poll(&channel, true) != ORIEL_IDLE;
    polling--;
    return worked;
}

void oriel_queries_start(void) {
    if (oriel_job.one_host) return;
    oriel_channel_start(&channel);
    runs = true;
    oriel_progress_add(serve);
}

void oriel_queries_stop(const struct oriel_call *call) {
    if (!atomic_exchange(&runs, false)) return;
    while (polling) sched_yield();
    oriel_channel_stop(call, &channel);
}

static void round_trip(struct oriel_outgoing outgoing) {
    static const struct oriel_order waiter = {
        .call = {ORIEL_CALL_ORDER, .site = {.routine = "oshrun --check"}}, .op = ORIEL_QUIET};
    struct oriel_stream stream = {.fences = 0};
    outgoing.urgency = ORIEL_SEND_NOW;
    oriel_channel_append(&waiter.call, &channel, &stream, &outgoing);
    oriel_channel_quiet(&waiter.call, &channel, &stream, outgoing.pe);
    oriel_stream_release(&stream);
}

static void pack_question(const void *data, char *to) {
    const struct question *question = data;
    memcpy(to, question, sizeof *question);
    oriel_clock_copy((void *)(to + sizeof *question), question->origin_clock);
}

void oriel_query_remote(int pe, struct oriel_query *query, struct oriel_clock *clock) {
    struct question question = {query, clock, *query};
    round_trip((struct oriel_outgoing){
        .record = {.kind = QUERY, .data_bytes = sizeof question + oriel_clock_bytes(clock->length)},
        .pe = pe,
        .reply_bytes = sizeof *query + oriel_clock_capacity(),
        .data = &question,
        .pack = pack_question});
}

void oriel_query_site(const struct oriel_operation *operation, char routine[ORIEL_ROUTINE_BYTES]) {
    const struct oriel_history_header *mate = oriel_histories[operation->pe].header;
    struct site_question question = {routine, operation->stack, operation->routine};
    if (mate)
        memcpy(routine, mate->routines[operation->routine], ORIEL_ROUTINE_BYTES);
    else
        round_trip((struct oriel_outgoing){.record = {.kind = SITE, .data_bytes = sizeof question},
                                           .pe = operation->pe,
                                           .reply_bytes = sizeof(struct site_answer),
                                           .data = &question});
}
