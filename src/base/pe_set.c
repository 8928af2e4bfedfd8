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

int oriel_pe_set_rank(const struct oriel_pe_set *set, int pe) {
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
