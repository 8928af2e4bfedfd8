#include "tools/check/suspicious/team_numbers.h"

#include "core/team.h"
#include "tools/check/report/report.h"
#include "tools/check/suspicious/source_text.h"
#include "tools/common/runtime.h"

#include <stdlib.h>

enum { REMEMBERED_TEAMS = 16 };

/* The latest that this PE is in. */
static const struct oriel_team *teams[REMEMBERED_TEAMS];
static size_t count;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void oriel_team_numbers_note(const struct oriel_team_call *call) {
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < REMEMBERED_TEAMS; i++)
        if (teams[i] == call->team && call->op == ORIEL_TEAM_DESTROY) teams[i] = NULL;
    for (size_t i = 0; i < 2; i++)
        if (call->made[i]) teams[count++ % REMEMBERED_TEAMS] = call->made[i];
    pthread_mutex_unlock(&mutex);
}

void oriel_team_numbers_stop(void) { memset((void *)teams, 0, sizeof teams); }

/* Whether a team of this PE's has that number, while the world's PE of that number is in none. */
static bool leaves_the_teams(int pe) {
    bool has_number = false, is_member = false;
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < REMEMBERED_TEAMS; i++) {
        const struct oriel_pe_set *members = teams[i] ? &teams[i]->group.members : NULL;
        if (!members || members->size == oriel_runtime.job->npes) continue;
        has_number |= pe < members->size;
        is_member |= oriel_pe_set_rank(members, pe) >= 0;
    }
    pthread_mutex_unlock(&mutex);
    return has_number && !is_member;
}

/* A program that turns a team's number into the world's needs one of these words for that. */
static bool is_team_number(const char *expression) {
    static const char *const conversions[] = {
        "translate", "shmem_my_pe", "SHMEM_TEAM_WORLD", "SHMEM_TEAM_SHARED", "*", "<<", "["};
    for (size_t i = 0; i < sizeof conversions / sizeof *conversions; i++)
        if (strcasestr(expression, conversions[i])) return false;
    return strcasestr(expression, "shmem_team_my_pe");
}

void oriel_team_numbers_check(struct oriel_site site, const struct oriel_target *target) {
    if (target->context != oriel_runtime.default_context || !leaves_the_teams(target->pe)) return;
    struct oriel_source_call source = oriel_source_call_at(site);
    char *pe = source.count ? oriel_source_with_definitions(&source, source.count - 1) : NULL;
    if (pe && is_team_number(pe))
        oriel_report_suspicious(
            site, "Convert the number with shmem_team_translate_pe, or use a context of the team.",
            "pe is `%s`, which comes from shmem_team_my_pe, but this call counts PEs in "
            "SHMEM_TEAM_WORLD: it goes to PE %d, which is outside the team",
            source.arguments[source.count - 1], target->pe);
    free(pe);
    oriel_source_call_free(&source);
}
