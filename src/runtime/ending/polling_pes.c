#include "runtime/ending/polling_pes.h"

#include "base/blocking.h"
#include "base/hooks.h"
#include "base/program_threads.h"
#include "contexts/fast_path.h"
#include "runtime/ending/pe_status.h"

#include <pthread.h>

/* Gets from more words than this are taken for work. */
enum { MOST_CALLS = 256, MOST_WORDS = 4, VALID_SAMPLES = 6 };

static atomic_bool sampling;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct sample {
    uint64_t began_ns;
    int calls, threads, word_count;
    bool works;
    struct oriel_polled_word words[MOST_WORDS];
} sample;

static bool is_sampling(void) { return sampling; }

static void set_sampling(bool on) {
    if (atomic_exchange(&sampling, on) != on) oriel_fast_path_update();
}

/* Returns false if there is no room for it. */
static bool add_word(struct oriel_polled_word word) {
    for (const struct oriel_polled_word *seen = sample.words;
         seen < sample.words + sample.word_count; seen++)
        if (oriel_same_polled_word(*seen, word)) return true;
    if (sample.word_count == MOST_WORDS) return false;
    sample.words[sample.word_count++] = word;
    return true;
}

static void add_call(const struct oriel_call *call) {
    static _Thread_local uint64_t counted_in;
    sample.threads += counted_in != sample.began_ns;
    counted_in = sample.began_ns;
    struct oriel_polled_word word;
    if (!oriel_is_poll(&oriel_job, call, &word) || (word.exists && !add_word(word)))
        sample.works = true;
    if (++sample.calls == MOST_CALLS || sample.works) set_sampling(false);
}

static void on_call(struct oriel_call *call) {
    oriel_call_continue(call);
    if (!sampling || pthread_mutex_trylock(&mutex)) return;
    if (sampling) add_call(call);
    pthread_mutex_unlock(&mutex);
}

void oriel_sample_polls(void) {
    static const struct oriel_hook hook = {.call = on_call, .sees_every_call = is_sampling};
    if (oriel_hook_is_attached(ORIEL_HOOK_CHECK) || pthread_mutex_trylock(&mutex)) return;
    uint64_t now = oriel_now_ns();
    if (!oriel_own_status->exited && now - sample.began_ns >= ORIEL_POLL_SAMPLE_NS) {
        if (sample.works)
            oriel_own_status->polls_until_ns = 0;
        else if (sample.word_count > 0 && oriel_at_most_threads_run(sample.threads))
            oriel_own_status->polls_until_ns = now + (uint64_t)VALID_SAMPLES * ORIEL_POLL_SAMPLE_NS;
        sample = (struct sample){.began_ns = now};
        oriel_hook_attach(ORIEL_HOOK_POLLS, &hook);
        set_sampling(true);
    }
    pthread_mutex_unlock(&mutex);
}

void oriel_stop_sampling_polls(void) {
    pthread_mutex_lock(&mutex);
    set_sampling(false);
    pthread_mutex_unlock(&mutex);
}
