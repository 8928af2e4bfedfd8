#include "core/active_set.h"

#include "base/errors.h"
#include "base/hash.h"
#include "base/job.h"
#include "collectives/select.h"
#include "core/team_ids.h"
#include "mpi-backend/messages.h"

#include <stdlib.h>

enum { BUCKETS = 1024, FIRST_TAG = ORIEL_FIRST_TEAM_TAG + ORIEL_GROUP_IDS };

struct active_set {
    struct oriel_team team;
    size_t key;
    struct active_set *next;
};

static struct active_set *_Atomic buckets[BUCKETS];

static uint64_t hash_of(struct oriel_pe_set members, size_t key) {
    uint64_t hash = key;
    const int parts[] = {members.start, members.stride, members.size};
#pragma GCC unroll 3
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        hash = oriel_hash_word(hash ^ hash >> 29 ^ (uint64_t)parts[i], 64);
    return hash >> 24;
}

struct oriel_team *oriel_active_set_team(int start, int stride, int size, size_t key) {
    struct oriel_pe_set members = {.start = start, .stride = stride, .size = size};
    uint64_t hash = hash_of(members, key);
    struct active_set *set = buckets[hash % BUCKETS];
    for (; set; set = set->next) {
        const struct oriel_pe_set *known = &set->team.group.members;
        if (known->start == members.start && known->stride == members.stride &&
            known->size == members.size && set->key == key)
            return &set->team;
    }
    set = aligned_alloc(_Alignof(struct active_set), sizeof *set);
    if (!set) oriel_fail((struct oriel_site){.routine = "aligned_alloc"}, "no memory for a team");
    *set = (struct active_set){
        .team = {.group = {.members = members,
                           .rank = oriel_pe_set_rank(&members, oriel_job.pe),
                           .id = ORIEL_ID_PENDING},
                 .active_set = true},
        .key = key,
    };
    /* Each member computes the same tag from the hash, with no communication. Two sets that get the
     * same tag are safe unless two threads use them at the same moment. */
    set->team.group.tag = FIRST_TAG + (int)(hash % (uint64_t)(oriel_mpi_max_tag() - FIRST_TAG));
    while (!atomic_compare_exchange_weak(&buckets[hash % BUCKETS], &set->next, set)) continue;
    return &set->team;
}

void oriel_active_set_prepare(const struct oriel_call *call, struct oriel_group *group) {
    group->id = ORIEL_NO_ID; /* a group without an id uses only messages */
    if (oriel_group_can_share_memory(group) &&
        oriel_team_id_claim(call, group, group, ORIEL_FIRST_ACTIVE_SET_ID, ORIEL_GROUP_IDS))
        oriel_group_choose_algorithms(group);
}

void oriel_active_sets_stop(void) {
    for (int i = 0; i < BUCKETS; i++)
        for (struct active_set *next, *set = atomic_exchange(&buckets[i], NULL); set; set = next) {
            next = set->next;
            oriel_group_close(&set->team.group);
            free(set);
        }
}
