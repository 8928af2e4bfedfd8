#include "messages/backlog.h"

#include "base/errors.h"
#include "base/spin_lock.h"

#include <stdlib.h>
#include <string.h>

struct waiting {
    struct waiting *next;
    struct oriel_message message;
    int pe;
    char payload[];
};

static struct oriel_spin_lock lock;
static struct waiting *oldest, **end = &oldest;
static _Atomic uint64_t added, sent;

void oriel_backlog_add(struct oriel_message message, int pe) {
    struct waiting *waiting = oriel_allocate_raw(sizeof *waiting + message.bytes);
    *waiting = (struct waiting){NULL, {message.id, waiting->payload, message.bytes}, pe};
    if (message.bytes) memcpy(waiting->payload, message.payload, message.bytes);
    oriel_spin_lock(&lock);
    *end = waiting;
    end = &waiting->next;
    added++;
    oriel_spin_unlock(&lock);
}

bool oriel_backlog_send(bool (*try_send)(struct oriel_message message, int pe)) {
    if (sent == added || !oriel_spin_try_lock(&lock)) return false;
    bool any = false;
    while (oldest && try_send(oldest->message, oldest->pe)) {
        struct waiting *gone = oldest;
        oldest = gone->next;
        free(gone);
        sent++;
        any = true;
    }
    if (!oldest) end = &oldest;
    oriel_spin_unlock(&lock);
    return any;
}

uint64_t oriel_backlog_added(void) { return added; }
uint64_t oriel_backlog_sent(void) { return sent; }
