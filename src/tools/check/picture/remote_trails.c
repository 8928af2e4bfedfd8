#include "tools/check/picture/remote_trails.h"

#include "tools/common/runtime.h"

#include <stdlib.h>
#include <string.h>

enum { POLL_EVERY_NS = 2000000, NOBODY = -1 };

/* A question is one byte. An answer is a trail and then its stacks, each with its size first. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* guards all that follows */
static bool runs;
static struct oriel_port port;
static bool *has_asked; /* by PE */
static int askers, awaited_pe = NOBODY;
static struct oriel_trail *awaited_trail;

static void take_answer(const char *answer, size_t bytes) {
    memcpy(awaited_trail, answer, sizeof *awaited_trail);
    for (size_t at = sizeof *awaited_trail, size; at < bytes; at += sizeof size + size) {
        memcpy(&size, answer + at, sizeof size);
        oriel_stack_unpack(answer + at + sizeof size, size);
    }
    awaited_pe = NOBODY;
}

static size_t receive(int pe, const void *data, size_t bytes, void *no_reply) {
    (void)no_reply;
    if (bytes == 1) {
        askers += !has_asked[pe];
        has_asked[pe] = true;
    } else if (pe == awaited_pe) {
        take_answer(data, bytes);
    }
    return 0;
}

static bool comes_again(const struct oriel_trail *trail, uint64_t number) {
    oriel_stack_id stack = trail->steps[number % ORIEL_TRAIL_STEPS].stack;
    while (++number < trail->length)
        if (trail->steps[number % ORIEL_TRAIL_STEPS].stack == stack) return true;
    return false;
}

/* The latest steps' stacks come first, in case not all fit. Returns the answer's size. */
static size_t write_answer(struct oriel_trail *trail) {
    size_t bytes = sizeof *trail, size;
    if (!oriel_trail_copy(oriel_runtime.job->pe, trail)) return bytes;
    for (uint64_t number = trail->length; number-- > oriel_trail_oldest(trail);) {
        const void *stack = oriel_stack_pack(trail->steps[number % ORIEL_TRAIL_STEPS].stack, &size);
        if (!stack || comes_again(trail, number)) continue;
        if (bytes + sizeof size + size > port.most_bytes) break;
        memcpy((char *)trail + bytes, &size, sizeof size);
        memcpy((char *)trail + bytes + sizeof size, stack, size);
        bytes += sizeof size + size;
    }
    return bytes;
}

static void exchange(void) {
    while (port.poll(port.number)) continue;
    if (!askers) return;
    struct oriel_trail *answer = oriel_allocate(1, port.most_bytes);
    size_t bytes = write_answer(answer);
    for (int pe = 0; pe < oriel_runtime.job->npes; pe++) {
        if (!has_asked[pe] || !port.send(port.number, pe, answer, bytes)) continue;
        has_asked[pe] = false;
        askers--;
    }
    free(answer);
}

static bool poll_if_due(void) {
    static _Atomic uint64_t due_ns;
    if (oriel_now_ns() < due_ns || pthread_mutex_trylock(&mutex)) return false;
    due_ns = oriel_now_ns() + POLL_EVERY_NS;
    if (runs) exchange();
    pthread_mutex_unlock(&mutex);
    return false; /* this is no sign that a wait is about to end */
}

bool oriel_remote_trail_copy(int pe, struct oriel_trail *copy, uint64_t deadline_ns) {
    pthread_mutex_lock(&mutex);
    awaited_pe = pe;
    awaited_trail = copy;
    for (bool asked = false; runs && awaited_pe == pe && oriel_now_ns() < deadline_ns;) {
        asked = asked || port.send(port.number, pe, "?", 1);
        oriel_sleep_ns(POLL_EVERY_NS / 4);
        exchange();
    }
    bool answered = awaited_pe == NOBODY;
    awaited_pe = NOBODY;
    pthread_mutex_unlock(&mutex);
    return answered;
}

static void set_running(bool running) {
    pthread_mutex_lock(&mutex);
    runs = running;
    pthread_mutex_unlock(&mutex);
}

void oriel_remote_trails_start(void) {
    if (oriel_runtime.job->one_host) return;
    has_asked = oriel_allocate((size_t)oriel_runtime.job->npes, sizeof *has_asked);
    askers = 0;
    port = oriel_runtime.open_port(&(struct oriel_port_options){
        .number = ORIEL_PORT_TRAILS, .credits = 2, .receive = receive, .poller = poll_if_due});
    set_running(true);
}

void oriel_remote_trails_stop(const struct oriel_call *call) {
    if (oriel_runtime.job->one_host) return;
    /* After the first flush no question is left, and after the second no answer. */
    for (int round = 0; round < 2; round++) {
        port.flush(port.number, call);
        oriel_runtime.sync(call, oriel_runtime.world);
    }
    set_running(false);
    port.close(port.number, call);
    free(has_asked);
}
