/* Calls that a team makes together: collectives, heap calls, team calls and finalization. Before
 * each, the members compare what they were asked to do. That works across hosts. */
#ifndef ORIEL_CHECK_MEETINGS_H
#define ORIEL_CHECK_MEETINGS_H

#include "core/team.h"

struct oriel_meeting {
    const struct oriel_call *call;
    struct oriel_team *team;
    atomic_bool all_came;
    struct oriel_meeting *next;
};

/* NULL unless the call is one of those. */
struct oriel_team *oriel_meeting_team(const struct oriel_call *call);

/* Returns once all members have come with the same call. Ends the job if they differ. */
void oriel_meeting_open(struct oriel_meeting *meeting);
void oriel_meeting_close(struct oriel_meeting *meeting);

/* The team whose members the call is still waiting for, or NULL. */
const struct oriel_team *oriel_meeting_awaited(const struct oriel_call *call);

/* Remembers a heap call that met nobody, which may explain the next mismatch. */
void oriel_meeting_skipped(const struct oriel_call *call);

/* Such as "SHMEM_TEAM_WORLD" or "the team of PEs 0, 2, 4". */
char *oriel_team_name(const struct oriel_team *team);

#endif
