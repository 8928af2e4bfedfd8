#include "tools/check/races/handover.h"

#include "tools/check/races/queries.h"
#include "tools/check/report/report.h"

#include <stdlib.h>

/* A wait, and the write that it saw from a certain PE. */
struct sighting {
    const struct oriel_milestone *wait;
    const struct oriel_flag_write *write;
};

/* The side's latest wait since its last collective that saw a write by that PE. */
static struct sighting find_flag_from(const struct oriel_race_side *side, int pe) {
    for (size_t i = 0; i < side->approach.count; i++) {
        const struct oriel_milestone *wait = &side->approach.milestones[i];
        if (wait->kind == ORIEL_PASSED_COLLECTIVE) break;
        for (size_t j = 0; j < wait->write_count; j++)
            if (wait->writes[j].pe == pe) return (struct sighting){wait, &wait->writes[j]};
    }
    return (struct sighting){0};
}

/* The flag by which `answerer` has let the other side go on, since its own last milestone. */
static const struct oriel_flag_write *find_answer(const struct oriel_race_side *answerer,
                                                  const struct oriel_race_side *other) {
    const struct oriel_flag_write *flag = find_flag_from(other, answerer->operation.pe).write;
    return flag && flag->milestone == answerer->operation.milestone ? flag : NULL;
}

/* Prints a line that has a PE's number, and then the place of one of its calls. */
static void advise_at(FILE *text, int pe, const char *before, oriel_stack_id stack,
                      const char *after) {
    char *line = oriel_query_line(pe, stack);
    oriel_advise(text, "PE %d%s at %s%s", pe, before, line, after);
    free(line);
}

bool oriel_clears_flag_late(FILE *text, const struct oriel_race *race,
                            const struct oriel_race_side *clearer,
                            const struct oriel_race_side *setter) {
    const struct oriel_operation *clear = &clearer->operation, *set = &setter->operation;
    if (clear->pe != race->owner || set->pe == race->owner || oriel_is_read(clear) ||
        oriel_is_read(set) || race->first_is_known ||
        !oriel_find_wait(&clearer->approach, race->place))
        return false;
    const struct oriel_flag_write *answer = find_answer(clearer, setter);
    if (answer)
        advise_at(text, clear->pe, " clears this flag only after its acknowledgement",
                  answer->stack, ", so it can wipe out the next signal.");
    else
        oriel_advise(text,
                     "PE %d clears this flag, but PE %d does not wait for that, so its next signal "
                     "can be wiped out.",
                     clear->pe, set->pe);
    return oriel_advise(text,
                        "Clear the flag before the acknowledgement or the barrier that lets PE %d "
                        "go on. Or never clear it: count up, and wait with SHMEM_CMP_GE. An atomic "
                        "clear would lose the signal too.",
                        set->pe);
}

static bool advise_acknowledgement(FILE *text, int sender, int receiver) {
    return oriel_advise(text,
                        "PE %d writes the next data before PE %d is done with the last. Wait for "
                        "an acknowledgement from PE %d first, or give each message its own place.",
                        sender, receiver, receiver);
}

/* Whether the side's last wait saw no write, or just what an earlier wait for that value had seen.
 */
static bool waited_for_nothing(const struct oriel_race_side *side) {
    const struct oriel_milestone *last = side->approach.milestones;
    if (!side->approach.count || last->kind != ORIEL_PASSED_WAIT || !last->ordinal) return false;
    for (const struct oriel_milestone *wait = last + 1; wait < last + side->approach.count; wait++)
        if (oriel_is_wait_on(wait, last->place) && wait->value == last->value &&
            wait->bytes <= sizeof(uint64_t) && wait->writes[0].serial == last->writes[0].serial)
            return true;
    return !last->write_count;
}

/* A put has the same time as a flag just before it, so only their records tell their order. */
static bool precedes_flag(const struct oriel_race *race, const struct oriel_race_side *sender,
                          const struct oriel_race_side *receiver,
                          const struct oriel_flag_write *flag) {
    return sender == &race->first && race->first_is_known &&
           (race->owner != receiver->operation.pe || sender->serial < flag->serial);
}

bool oriel_hands_over_wrongly(FILE *text, const struct oriel_race *race,
                              const struct oriel_race_side *sender,
                              const struct oriel_race_side *receiver) {
    int from = sender->operation.pe, to = receiver->operation.pe;
    if (oriel_is_read(&sender->operation)) return false;
    if (from == to) /* two puts with signals */
        return sender->operation.alone && receiver->operation.alone && from != race->owner &&
               advise_acknowledgement(text, from, race->owner);
    if (receiver == &race->first && race->first_is_known) return false;
    struct sighting flag = find_flag_from(receiver, from);
    if (flag.write && precedes_flag(race, sender, receiver, flag.write)) {
        advise_at(text, from, "'s flag", flag.write->stack, " can overtake this data.");
        return false; /* the cure is that of any operation that is not complete */
    }
    if (!oriel_is_read(&receiver->operation)) return false;
    const struct oriel_flag_write *answer = find_answer(receiver, sender);
    if (answer) {
        advise_at(text, to, " gives its acknowledgement", answer->stack,
                  ", before it has read the data. Read first, and then acknowledge.");
    } else if (waited_for_nothing(receiver) &&
               (!flag.write || flag.wait == receiver->approach.milestones)) {
        advise_at(text, to, "'s wait", receiver->approach.milestones[0].stack,
                  " ends without a new write to the flag. Wait for a value that the flag cannot "
                  "hold yet, such as the number of the round.");
    } else if (flag.write && sender->prelude.wrote) {
        advise_acknowledgement(text, from, to);
    } else if (flag.write) {
        advise_at(text, from, " sets the flag", flag.write->stack,
                  " before it writes this data. Write the data first, then call shmem_fence, and "
                  "then set the flag.");
    } else {
        return false;
    }
    return true;
}
