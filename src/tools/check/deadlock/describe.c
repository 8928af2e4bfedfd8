/* Puts a waiting call into words. */
#include "tools/check/deadlock/wait_graph.h"

#include "base/blocking.h"
#include "core/conditions.h"
#include "tools/check/deadlock/hints.h"
#include "tools/check/memory/objects.h"
#include "tools/check/misuse/collectives.h"
#include "tools/check/misuse/locks.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

bool oriel_waits_for_other_pes(const struct oriel_call *call) {
    bool exits = call->kind == ORIEL_CALL_INIT && !strcmp(call->site.routine, "exit");
    return exits || oriel_awaited_by(call) == ORIEL_AWAITS_PROGRAM ||
           oriel_collective_waiting_on(call);
}

static void print_owned(FILE *text, const char *lead, char *owned) {
    fprintf(text, "%s%s", lead, owned);
    free(owned);
}

static void print_value(FILE *text, uint64_t value, oriel_type type) {
    if (type & ORIEL_SIGNED)
        fprintf(text, "%" PRId64, (int64_t)value);
    else
        fprintf(text, "%" PRIu64, value);
}

struct oriel_awaited_word oriel_awaited_word(const struct oriel_condition *condition) {
    oriel_type type = condition->type;
    for (size_t i = 0; i < condition->count; i++) {
        size_t at = i * oriel_type_size(type);
        uint64_t word = oriel_read_word((const char *)condition->words + at, type);
        uint64_t value = condition->values
                             ? oriel_read_word((const char *)condition->values + at, type)
                             : condition->value;
        if (condition->status && condition->status[i]) continue;
        if (oriel_compare(word, condition->cmp, value, type)) continue;
        return (struct oriel_awaited_word){{condition->place.segment, condition->place.offset + at},
                                           type,
                                           condition->cmp,
                                           value,
                                           word,
                                           condition->quantifier != ORIEL_ALL};
    }
    return (struct oriel_awaited_word){0};
}

static void describe_word(FILE *text, struct oriel_blocked_pe *entry,
                          struct oriel_awaited_word word) {
    static const char *const signs[] = {
        [SHMEM_CMP_EQ] = "==", [SHMEM_CMP_NE] = "!=", [SHMEM_CMP_GT] = ">",
        [SHMEM_CMP_GE] = ">=", [SHMEM_CMP_LT] = "<",  [SHMEM_CMP_LE] = "<="};
    if (!word.type) return;
    print_owned(text, " for ", oriel_object_name(word.place));
    if (word.is_one_of_many) fputs(" or a later element", text);
    fprintf(text, " to be %s ", signs[word.cmp]);
    print_value(text, word.wanted, word.type);
    fputs(", but it is ", text);
    print_value(text, word.found, word.type);
    oriel_print_writers(text, word.place);
    oriel_hint_at_word(entry, &word);
}

/* Opens the text of the entry's next wait. NULL if there is no room. */
static FILE *add_wait(struct oriel_blocked_pe *entry, const char *routine, oriel_stack_id stack) {
    if (entry->wait_count++ >= ORIEL_LISTED_WAITS) return NULL;
    struct oriel_blocked_call *wait = &entry->waits[entry->wait_count - 1];
    snprintf(wait->routine, sizeof wait->routine, "%s", routine);
    const void *packed = oriel_stack_pack(stack, &wait->stack_bytes);
    if (packed) memcpy(wait->stack, packed, wait->stack_bytes);
    return fmemopen(wait->text, sizeof wait->text - 1, "w");
}

void oriel_describe_poll(struct oriel_blocked_pe *entry, const struct oriel_poll *poll) {
    const char *routine = poll->site.routine;
    FILE *text = add_wait(entry, routine ? routine : "load", poll->stack);
    if (!text) return;
    fprintf(text, "in a loop that polls with %s", routine ? routine : "loads");
    print_owned(text, " at ", oriel_stack_line(poll->stack));
    if (!routine) {
        oriel_hint_at_plain_loads(entry);
    } else if (poll->awaited.type) {
        describe_word(text, entry, poll->awaited);
    } else {
        print_owned(text, " for a change of ", oriel_object_name(poll->place));
        if (poll->pe != oriel_runtime.job->pe) fprintf(text, " on PE %d", poll->pe);
    }
    fclose(text);
}

void oriel_describe_wait(struct oriel_blocked_pe *entry, const struct oriel_call *call,
                         oriel_stack_id stack) {
    FILE *text = add_wait(entry, call->site.routine, stack);
    if (!text) return;
    struct oriel_blocked_call *wait = &entry->waits[entry->wait_count - 1];
    fprintf(text, "in %s", call->site.routine);
    if (stack) print_owned(text, " at ", oriel_stack_line(stack));
    const struct oriel_group *group = oriel_collective_group(call);
    if (group) {
        if (oriel_pe_set_without_table(&group->members, &wait->members))
            wait->kind = ORIEL_AWAITS_TEAM;
        wait->tag = group->tag;
        print_owned(text, " on ", oriel_group_name(group));
    } else if (call->kind == ORIEL_CALL_LOCK) {
        wait->kind = ORIEL_AWAITS_LOCK;
        wait->lock = ((const struct oriel_lock_call *)call)->place;
        print_owned(text, " for the lock ", oriel_object_name(wait->lock));
    } else if (call->kind == ORIEL_CALL_CONDITION) {
        describe_word(text, entry, oriel_awaited_word((const void *)call));
    } else {
        fputs(call->kind == ORIEL_CALL_TASKS ? ", and all of its tasks are blocked"
                                             : ", without having called shmem_finalize",
              text);
    }
    fclose(text);
}

void oriel_describe_locks(struct oriel_blocked_pe *entry) {
    struct oriel_held_lock held[ORIEL_LISTED_LOCKS];
    entry->lock_count = oriel_locks_held(held, ORIEL_LISTED_LOCKS);
    for (size_t i = 0; i < entry->lock_count && i < ORIEL_LISTED_LOCKS; i++) {
        char *line = oriel_line_of(held[i].site.caller);
        entry->locks[i].place = held[i].place;
        snprintf(entry->locks[i].line, sizeof entry->locks[i].line, "%s", line);
        free(line);
    }
}
