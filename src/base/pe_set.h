/* The members of a team, described by a start, a stride and a size, so that a team needs no list of
 * them. */
#ifndef ORIEL_BASE_PE_SET_H
#define ORIEL_BASE_PE_SET_H

#include <stdbool.h>

/* Member i is start + i * stride, looked up in `table` if there is one. Teams whose members are
 * evenly spaced have none, except for SHMEM_TEAM_SHARED. */
struct oriel_pe_set {
    int start, stride, size;
    int table_size; /* for a binary search, so 0 unless the table is ascending */
    const int *table;
};

static inline int oriel_pe_set_member(const struct oriel_pe_set *set, int rank) {
    int index = set->start + rank * set->stride;
    return set->table ? set->table[index] : index;
}

/* The set of these PEs, in their order. It refers to the array. */
struct oriel_pe_set oriel_pe_set_of_table(const int *pes, int size);

/* Describes the same members without a table. Fails for PEs that are not evenly spaced. */
bool oriel_pe_set_without_table(const struct oriel_pe_set *set, struct oriel_pe_set *plain);

/* The PE's number in the set, or -1. */
int oriel_pe_set_rank(const struct oriel_pe_set *set, int pe);

/* Returns false if the triplet leaves the parent or repeats a member. */
bool oriel_pe_set_split(const struct oriel_pe_set *parent, int start, int stride, int size,
                        struct oriel_pe_set *child);

/* The row and the column that hold the parent's member `rank`, for a positive xrange. */
void oriel_pe_set_split_2d(const struct oriel_pe_set *parent, int xrange, int rank,
                           struct oriel_pe_set *row, struct oriel_pe_set *column);

#endif
