#include "base/pe_set.h"

static int table_index(const struct oriel_pe_set *set, int pe) {
    int low = 0, high = set->table_size;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (set->table[middle] < pe)
            low = middle + 1;
        else
            high = middle;
    }
    return low < set->table_size && set->table[low] == pe ? low : -1;
}

struct oriel_pe_set oriel_pe_set_of_table(const int *pes, int size) {
    bool ascending = true;
    for (int i = 1; i < size; i++) ascending &= pes[i - 1] < pes[i];
    return (struct oriel_pe_set){0, 1, size, ascending ? size : 0, pes};
}

bool oriel_pe_set_without_table(const struct oriel_pe_set *set, struct oriel_pe_set *plain) {
    int first = oriel_pe_set_member(set, 0);
    int stride = set->size > 1 ? oriel_pe_set_member(set, 1) - first : 1;
    *plain = (struct oriel_pe_set){.start = first, .stride = stride, .size = set->size};
    for (int rank = 0; rank < set->size; rank++)
        if (oriel_pe_set_member(plain, rank) != oriel_pe_set_member(set, rank)) return false;
    return true;
}

static int search_members(const struct oriel_pe_set *set, int pe) {
    for (int rank = 0; rank < set->size; rank++)
        if (oriel_pe_set_member(set, rank) == pe) return rank;
    return -1;
}

int oriel_pe_set_rank(const struct oriel_pe_set *set, int pe) {
    if (set->table && !set->table_size) return search_members(set, pe);
    int index = set->table ? table_index(set, pe) : pe;
    if (index < 0 || (index - set->start) % set->stride != 0) return -1;
    int rank = (index - set->start) / set->stride;
    return rank >= 0 && rank < set->size ? rank : -1;
}

bool oriel_pe_set_split(const struct oriel_pe_set *parent, int start, int stride, int size,
                        struct oriel_pe_set *child) {
    if (size < 1 || start < 0 || start >= parent->size) return false;
    if (size == 1) stride = 1;
    long long last = start + (long long)stride * (size - 1);
    if (stride == 0 || last < 0 || last >= parent->size) return false;
    *child = (struct oriel_pe_set){parent->start + start * parent->stride, stride * parent->stride,
                                   size, parent->table_size, parent->table};
    return true;
}

void oriel_pe_set_split_2d(const struct oriel_pe_set *parent, int xrange, int rank,
                           struct oriel_pe_set *row, struct oriel_pe_set *column) {
    if (xrange > parent->size) xrange = parent->size;
    int x = rank % xrange, row_start = rank - x, rest = parent->size - row_start;
    oriel_pe_set_split(parent, row_start, 1, rest < xrange ? rest : xrange, row);
    oriel_pe_set_split(parent, x, xrange, (parent->size - x - 1) / xrange + 1, column);
}
