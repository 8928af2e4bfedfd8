#include "core/team_ids.h"

#include "base/hash.h"
#include "base/job.h"
#include "collectives/select.h"

#include <string.h>

static struct {
    atomic_bool taken;
    uint64_t last_epoch;
} ids[ORIEL_GROUP_IDS];

static int take_first_free(int id, int end) {
    while (id < end && (ids[id].taken || atomic_exchange(&ids[id].taken, true))) id++;
    return id;
}

/* Each member takes its lowest free id, and they repeat that until all have taken the same one. An
 * id is taken before it is agreed on, so that a split on another thread cannot choose it too. */
bool oriel_team_id_claim(const struct oriel_call *call, struct oriel_group *parent,
                         struct oriel_group *group, int first, int end) {
    enum { HIGHEST, NOT_LOWEST, EPOCH, VALUES };
    for (;;) {
        uint64_t agreed[VALUES] = {0};
        int mine = group ? take_first_free(first, end) : end;
        if (group) {
            agreed[HIGHEST] = (uint64_t)mine;
            agreed[NOT_LOWEST] = ~(uint64_t)mine;
            agreed[EPOCH] = mine < end ? ids[mine].last_epoch : 0;
        }
        oriel_group_agree(call, parent, ORIEL_OP_MAX, agreed, VALUES);
        first = (int)agreed[HIGHEST];
        if (first < end && agreed[HIGHEST] == ~agreed[NOT_LOWEST]) {
            if (!group) return true;
            group->id = mine;
            group->epoch = agreed[EPOCH];
            return true;
        }
        if (mine < end) ids[mine].taken = false;
        if (first == end) return false;
        /* Skip some ids at random. Otherwise two concurrent splits could keep taking each other's
         * ids for ever. */
        int skip = (int)oriel_hash_word((uint64_t)parent->tag << 32 | (uint64_t)first, 3);
        if (first + skip < end) first += skip;
    }
}

void oriel_team_id_release(const struct oriel_group *group) {
    ids[group->id].last_epoch = group->epoch;
    ids[group->id].taken = false;
}

void oriel_team_ids_reset(void) { memset(ids, 0, sizeof ids); }
