/* The hosts' clocks differ, so records give ages, and PE 0 turns them into its own time. A PE has
 * one record under way at most. So each was sent between the arrival of the last and its own, and
 * those two bounds make a stretch of time that is never too long. */
#include "tools/check/deadlock/remote_graph.h"

#include "base/errors.h"
#include "base/progress.h"
#include "base/wait.h"
#include "collectives/select.h"
#include "net/channel.h"

#include <stdlib.h>

enum { KEEPER = 0, POLLS_A_CLOCK_READING = 4, POLL_EVERY_NS = 5000000 };
enum { ENTRY, CONFIRMATION };

struct stretch {
    uint64_t since_ns, until_ns;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool runs;
static struct oriel_blocked_pe *unsent_entry;
static struct stretch unsent_stretch;
static struct oriel_stream stream;

/* The keeper's, by PE. */
static struct oriel_blocked_pe *entries;
static uint64_t *arrived_ns;
static int confirmed_pe;

static void take_entry(const struct oriel_record *record, struct oriel_reply *reply) {
    memcpy(&entries[reply->pe], record + 1, sizeof *entries);
    arrived_ns[reply->pe] = oriel_now_ns();
}

static void take_confirmation(const struct oriel_record *record, struct oriel_reply *reply) {
    const struct stretch *ages = (const void *)(record + 1);
    struct oriel_blocked_pe *entry = &entries[reply->pe];
    uint64_t now = oriel_now_ns();
    if (ages->since_ns < now && ages->until_ns < arrived_ns[reply->pe]) {
        if (!entry->since_ns) entry->since_ns = now - ages->since_ns;
        entry->until_ns = arrived_ns[reply->pe] - ages->until_ns;
        confirmed_pe = reply->pe;
    }
    arrived_ns[reply->pe] = now;
}

static struct oriel_channel channel = {
    .inbox = {.tag = ORIEL_TAG_DEADLOCK,
              .kinds = {[ENTRY] = {take_entry, NULL}, [CONFIRMATION] = {take_confirmation, NULL}}},
    .credits = 1,
    .budget = SIZE_MAX};

static bool try_send(uint8_t kind, const void *data, uint32_t bytes) {
    struct oriel_outgoing out = {.record = {.kind = kind, .data_bytes = bytes},
                                 .pe = KEEPER,
                                 .urgency = ORIEL_SEND_NOW,
                                 .data = data};
    return !stream.batches && oriel_channel_try_append(&channel, &stream, &out);
}

static void send_news(void) {
    if (unsent_entry) {
        if (!try_send(ENTRY, unsent_entry, sizeof *unsent_entry)) return;
        free(unsent_entry);
        unsent_entry = NULL;
    } else if (unsent_stretch.since_ns) {
        uint64_t now = oriel_now_ns();
        struct stretch ages = {now - unsent_stretch.since_ns, now - unsent_stretch.until_ns};
        if (try_send(CONFIRMATION, &ages, sizeof ages)) unsent_stretch.since_ns = 0;
    }
}

static void exchange_records(void) {
    oriel_channel_advance(&channel, true);
    send_news();
    confirmed_pe = -1;
    while (entries && oriel_inbox_poll(&channel.inbox) != ORIEL_IDLE) continue;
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
    if (oriel_job.pe == KEEPER) {
        entries = oriel_allocate(oriel_job.npes, sizeof *entries);
        arrived_ns = oriel_allocate(oriel_job.npes, sizeof *arrived_ns);
    }
    oriel_channel_start(&channel);
    runs = true;
    oriel_progress_add(poll_if_due);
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
    oriel_channel_quiet(call, &channel, &stream, ORIEL_ANY_PE);
    oriel_group_sync(call, oriel_world_group());
    pthread_mutex_lock(&mutex);
    runs = false;
    pthread_mutex_unlock(&mutex);
    oriel_channel_stop(call, &channel);
    oriel_stream_release(&stream);
    free(entries);
    free(arrived_ns);
    entries = NULL;
    arrived_ns = NULL;
}
