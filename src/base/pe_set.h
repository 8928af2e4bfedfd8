/* The members of a team, described by a start, a stride and a size, so that a team needs no list of
 * them. */
#ifndef ORIEL_BASE_PE_SET_H
#define ORIEL_BASE_PE_SET_H

#include <stdbool.h>

/* Member i is start + i * stride, looked up in `table` if there is one. A table is ascending. Of
 * the teams, only SHMEM_TEAM_SHARED and those split from it have one: the host's PEs. */
struct oriel_pe_set {
    int start, stride, size;
    int table_size;
    const int *table;
};

static inline int oriel_pe_set_member(const struct oriel_pe_set *set, int rank) {
    int index = set->start + rank * set->stride;
    return set->table ? set->table[index] : index;
}

/* The PE's number in the set, or -1. */
int oriel_pe_set_rank(const struct oriel_pe_set *set, int pe);

/* Returns false if the triplet leaves the parent or repeats a member. */
bool oriel_pe_set_split(const struct oriel_pe_set *parent, int start, int stride, int size,
                        struct oriel_pe_set *child);

/* The row and the column that hold the parent's member `rank`, for a positive xrange. */
void oriel_pe_set_split_2d(const struct oriel_pe_set *parent, int xrange, int rank,
                           struct oriel_pe_set *row, struct oriel_pe_set *column);

#endif
