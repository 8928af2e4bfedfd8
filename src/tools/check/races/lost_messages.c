#include "tools/check/races/lost_messages.h"

#include "tools/check/memory/objects.h"
#include "tools/check/races/queries.h"
#include "tools/check/races/shadow.h"
#include "tools/check/report/report.h"

#include <stdlib.h>

/* The wait of the round before, if the write that it saw has ended this wait too. */
static const struct oriel_milestone *find_twin(const struct oriel_approach *earlier,
                                               const struct oriel_milestone *wait) {
    const struct oriel_milestone *twin = oriel_find_wait(earlier, wait->place);
    return twin && twin->stack == wait->stack && twin->value < wait->value &&
                   twin->writes[0].serial == wait->writes[0].serial
               ? twin
               : NULL;
}

void oriel_lost_messages_check(const struct oriel_milestone *wait, struct oriel_site site) {
    const struct oriel_history *history = oriel_own_history();
    const struct oriel_overwrite *last = &history->header->last_overwrite;
    if (!last->stack || wait->write_count != 1) return;
    struct oriel_approach earlier;
    oriel_milestones_read(history, wait->number - 1, &earlier);
    const struct oriel_milestone *twin = find_twin(&earlier, wait);
    if (!twin) return;

    int me = oriel_runtime.job->pe;
    oriel_tool_lock(&history->header->lock);
    struct oriel_overwrite put = *last;
    oriel_stack_id read =
        put.stack && put.pe == wait->writes[0].pe && !oriel_is_wait_on(wait, put.place)
            ? oriel_shadow_find_read(history, put.place, me, twin->number)
            : 0;
    oriel_spin_unlock(&history->header->lock);
    if (!read || oriel_already_reported_at(ORIEL_FINDING_SUSPICIOUS, site)) return;
    char *name = oriel_object_name(put.place);
    char *put_line = oriel_query_line(put.pe, put.stack), *read_line = oriel_query_line(me, read);
    oriel_report_suspicious(site,
                            "Let the sender wait for an acknowledgement before it writes the next "
                            "data, or give each message its own place.",
                            "PE %d was rounds ahead of this wait, and had overwritten %s at %s "
                            "before this PE read it at %s",
                            put.pe, name, put_line, read_line);
    free(name);
    free(put_line);
    free(read_line);
}
