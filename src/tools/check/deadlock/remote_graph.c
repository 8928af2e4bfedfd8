/* The hosts' clocks differ, so records give ages, and PE 0 turns them into its own time. A PE has
 * one record under way at most. So each was sent between the arrival of the last and its own, and
 * those two bounds make a stretch of time that is never too long. */
#include "tools/check/deadlock/remote_graph.h"

#include "base/errors.h"
#include "base/wait.h"
#include "tools/common/runtime.h"

#include <stdlib.h>

enum { KEEPER = 0, POLLS_A_CLOCK_READING = 4, POLL_EVERY_NS = 5000000 };

struct stretch {
    uint64_t since_ns, until_ns;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool runs;
static struct oriel_blocked_pe *unsent_entry;
static struct stretch unsent_stretch;
static struct oriel_port port;

/* The keeper's, by PE. */
static struct oriel_blocked_pe *entries;
static uint64_t *arrived_ns;
static int confirmed_pe;

static void take_entry(int pe, const void *entry) {
    memcpy(&entries[pe], entry, sizeof *entries);
    arrived_ns[pe] = oriel_now_ns();
}

static void take_confirmation(int pe, const struct stretch *ages) {
    struct oriel_blocked_pe *entry = &entries[pe];
    uint64_t now = oriel_now_ns();
    if (ages->since_ns < now && ages->until_ns < arrived_ns[pe]) {
        if (!entry->since_ns) entry->since_ns = now - ages->since_ns;
        entry->until_ns = arrived_ns[pe] - ages->until_ns;
        confirmed_pe = pe;
    }
    arrived_ns[pe] = now;
}

static size_t receive(int pe, const void *data, size_t bytes, void *no_reply) {
    (void)no_reply;
    if (bytes == sizeof *entries)
        take_entry(pe, data);
    else
        take_confirmation(pe, data);
    return 0;
}

static bool try_send(const void *data, size_t bytes) {
    return port.send(port.number, KEEPER, data, bytes);
}

static void send_news(void) {
    if (unsent_entry) {
        if (!try_send(unsent_entry, sizeof *unsent_entry)) return;
        free(unsent_entry);
        unsent_entry = NULL;
    } else if (unsent_stretch.since_ns) {
        uint64_t now = oriel_now_ns();
        struct stretch ages = {now - unsent_stretch.since_ns, now - unsent_stretch.until_ns};
        if (try_send(&ages, sizeof ages)) unsent_stretch.since_ns = 0;
    }
}

static void exchange_records(void) {
    confirmed_pe = -1;
    while (port.poll(port.number)) continue;
    send_news();
    if (confirmed_pe >= 0) oriel_wait_graph_check(entries, confirmed_pe);
}

static bool poll_if_due(void) {
    static _Thread_local unsigned polls __attribute__((tls_model("initial-exec")));
    static _Atomic uint64_t due_ns;
    if (++polls % POLLS_A_CLOCK_READING != 0 || oriel_now_ns() < due_ns ||
        pthread_mutex_trylock(&mutex))
        return false;
    due_ns = oriel_now_ns() + POLL_EVERY_NS;
    if (runs) exchange_records();
    pthread_mutex_unlock(&mutex);
    return false; /* this is no sign that a wait is about to end */
}

void oriel_remote_graph_start(void) {
    if (oriel_runtime.job->pe == KEEPER) {
        entries = oriel_allocate(oriel_runtime.job->npes, sizeof *entries);
        arrived_ns = oriel_allocate(oriel_runtime.job->npes, sizeof *arrived_ns);
    }
    port = oriel_runtime.open_port(&(struct oriel_port_options){
        .number = ORIEL_PORT_DEADLOCK, .credits = 1, .receive = receive, .poller = poll_if_due});
    pthread_mutex_lock(&mutex);
    runs = true;
    pthread_mutex_unlock(&mutex);
}

void oriel_remote_graph_publish(const struct oriel_blocked_pe *entry) {
    pthread_mutex_lock(&mutex);
    free(unsent_entry);
    unsent_entry = entry ? memcpy(oriel_allocate_raw(sizeof *entry), entry, sizeof *entry) : NULL;
    unsent_stretch.since_ns = 0;
    pthread_mutex_unlock(&mutex);
}

void oriel_remote_graph_confirm(uint64_t since_ns, uint64_t until_ns) {
    pthread_mutex_lock(&mutex);
    unsent_stretch = (struct stretch){since_ns, until_ns};
    pthread_mutex_unlock(&mutex);
}

void oriel_remote_graph_stop(const struct oriel_call *call) {
    oriel_remote_graph_publish(NULL);
    port.flush(port.number, call);
    oriel_runtime.sync(call, oriel_runtime.world);
    pthread_mutex_lock(&mutex);
    runs = false;
    pthread_mutex_unlock(&mutex);
    port.close(port.number, call);
    free(entries);
    free(arrived_ns);
    entries = NULL;
    arrived_ns = NULL;
}
