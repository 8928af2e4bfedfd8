#include "collectives/select.h"

#include "base/segments.h"
#include "collectives/host.h"
#include "collectives/network.h"
#include "contexts/route.h"
#include "direct/access.h"
#include "direct/host_sync.h"

void oriel_team_sync(const struct oriel_call *call, struct oriel_team *team) {
    if (team->on_board) {
        oriel_board_meet(call, team);
        return;
    }
    oriel_direct_quiet();
    oriel_message_sync(call, team);
    oriel_direct_quiet();
}

void oriel_team_barrier(const struct oriel_call *call, struct oriel_team *team) {
    /* The meeting itself publishes stores. */
    if (!oriel_job.wholly_direct) oriel_route_quiet(call, &oriel_default_context);
    oriel_team_sync(call, team);
}

void oriel_collective_perform(struct oriel_call *call) {
    struct oriel_collective *c = (struct oriel_collective *)call;
    if (c->team->slot == ORIEL_SLOT_PENDING) oriel_active_set_prepare(call, c->team);
    if (c->op == ORIEL_BARRIER)
        oriel_team_barrier(call, c->team);
    else if (c->op == ORIEL_SYNC)
        oriel_team_sync(call, c->team);
    else if (c->count == 0 && c->op != ORIEL_COLLECT)
        return;
    else if (c->team->on_board && oriel_segments[ORIEL_GLOBALS].mates)
        oriel_direct_collective(c);
    else
        oriel_message_collective(c);
}

void oriel_team_agree(const struct oriel_call *call, struct oriel_team *team,
                      enum oriel_operator reduction, uint64_t *values, size_t count) {
    struct oriel_collective c = {
        .call = *call,
        .op = ORIEL_REDUCE,
        .team = team,
        .dest = values,
        .source = values,
        .count = count,
        .type = ORIEL_UNSIGNED | sizeof *values,
        .reduction = reduction,
    };
    c.call.kind = ORIEL_CALL_COLLECTIVE;
    (team->on_board ? oriel_direct_collective : oriel_message_collective)(&c);
}

bool oriel_team_all(const struct oriel_call *call, struct oriel_team *team, bool mine) {
    uint64_t all = mine;
    oriel_team_agree(call, team, ORIEL_OP_MIN, &all, 1);
    return all;
}

void oriel_team_gather(const struct oriel_call *call, struct oriel_team *team, void *all,
                       const void *mine, size_t bytes) {
    if (!team->on_board || bytes > ORIEL_NOTE_BYTES) {
        oriel_message_gather(call, team, all, mine, bytes, NULL);
        return;
    }
    memcpy(oriel_board_next_note(team, bytes)->data, mine, bytes);
    oriel_board_meet(call, team);
    for (int rank = 0; rank < team->members.size; rank++)
        memcpy((char *)all + rank * bytes, oriel_board_note(team, rank)->data, bytes);
}
