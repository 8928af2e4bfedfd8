#include "core/team_ids.h"

#include "base/job.h"
#include "collectives/select.h"
#include "direct/host_sync.h"

static struct {
    atomic_bool taken;
    uint64_t last_epoch;
} slots[ORIEL_SLOTS];

static int take_from(int slot, int end) {
    while (slot < end && (slots[slot].taken || atomic_exchange(&slots[slot].taken, true))) slot++;
    return slot;
}

bool oriel_fits_board(const struct oriel_team *team) {
    if (!oriel_board_exists() || team->members.size > oriel_job.host_pes) return false;
    for (int rank = 0; !oriel_job.one_host && rank < team->members.size; rank++)
        if (oriel_host_rank_of(oriel_pe_set_member(&team->members, rank)) < 0) return false;
    return true;
}

/* Members take their lowest free slot until all have taken the same one. Taking before agreeing
 * keeps apart the splits that other threads make at the same time. */
bool oriel_slot_claim(const struct oriel_call *call, struct oriel_team *parent,
                      struct oriel_team *team, int first, int end) {
    enum { HIGHEST, NOT_LOWEST, EPOCH, VALUES };
    for (;;) {
        uint64_t agreed[VALUES] = {0};
        int mine = team ? take_from(first, end) : end;
        if (team) {
            agreed[HIGHEST] = (uint64_t)mine;
            agreed[NOT_LOWEST] = ~(uint64_t)mine;
            agreed[EPOCH] = mine < end ? slots[mine].last_epoch : 0;
        }
        oriel_team_agree(call, parent, ORIEL_OP_MAX, agreed, VALUES);
        first = (int)agreed[HIGHEST];
        if (first < end && agreed[HIGHEST] == ~agreed[NOT_LOWEST]) {
            if (!team) return true;
            team->slot = mine;
            team->epoch = agreed[EPOCH];
            team->on_board = oriel_fits_board(team);
            return true;
        }
        if (mine < end) slots[mine].taken = false;
        if (first == end) return false;
        /* Two splits that went on in step would take each other's slots again and again. */
        int skip =
            (int)(((uint64_t)parent->tag << 32 | (uint64_t)first) * 0x9e3779b97f4a7c15 >> 61);
        if (first + skip < end) first += skip;
    }
}

void oriel_slot_release(const struct oriel_team *team) {
    slots[team->slot].last_epoch = team->epoch;
    slots[team->slot].taken = false;
}

void oriel_slots_reset(void) { memset(slots, 0, sizeof slots); }
