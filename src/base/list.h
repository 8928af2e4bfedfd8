/* A doubly linked list of items whose first member is their link. Zeroed, it is empty. It has no
 * lock of its own. */
#ifndef ORIEL_BASE_LIST_H
#define ORIEL_BASE_LIST_H

#include <stddef.h>

struct oriel_link {
    void *next, *previous;
};

struct oriel_list {
    void *first, *last;
};

static inline void oriel_list_append(struct oriel_list *list, struct oriel_link *item) {
    struct oriel_link *last = list->last;
    *item = (struct oriel_link){.previous = last};
    *(last ? &last->next : &list->first) = item;
    list->last = item;
}

/* Returns the item, which may be NULL: removing `list->first` pops a queue, empty or not. */
static inline void *oriel_list_remove(struct oriel_list *list, void *item) {
    const struct oriel_link *link = item;
    if (!link) return NULL;
    struct oriel_link *next = link->next, *previous = link->previous;
    *(item == list->first ? &list->first : &previous->next) = next;
    *(item == list->last ? &list->last : &next->previous) = previous;
    return item;
}

#endif
