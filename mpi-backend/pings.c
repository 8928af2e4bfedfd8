#include "mpi-backend/pings.h"

#include "base/hash.h"
#include "base/wait.h"
#include "mpi-backend/rma.h"
#include "mpi-backend/workarounds/table.h"

/* Open MPI 5 aborts at 255 outstanding requests to one PE. */
enum { MAX_REQUESTS = 64, MARKS = 8 };

static atomic_int requests;

/* A mark may replace an earlier one, whose transfer is likely to end sooner. Threads may also lose
 * each other's marks and counts. Either only leaves a flush more to wait for. */
static struct window_pings {
    _Alignas(64) atomic_size_t bytes; /* since the last mark */
    atomic_int marks[MARKS];          /* 0, or a PE's number plus 1 */
    _Atomic uint64_t answer;          /* where ping_without_request gets its word */
} windows[ORIEL_GLOBALS_WINDOW + 1];

static bool take_request(void *unused) {
    (void)unused;
    if (atomic_fetch_add(&requests, 1) < (int)oriel_limit(MAX_REQUESTS, 2)) return true;
    atomic_fetch_sub(&requests, 1);
    return false;
}

static bool request_done(void *request) { return oriel_mpi_test(request, NULL); }

void oriel_get_by_request(const struct oriel_call *call, int window, int pe, size_t offset,
                          void *dest, size_t bytes) {
    /* Only tasks are numerous enough to reach the limit. A handler is not counted, since it must
     * not wait for tasks that are suspended. */
    bool counted = oriel_hooks_can_suspend();
    if (counted) oriel_wait_for(call, take_request, NULL);
    struct oriel_request request = oriel_mpi_request_get(window, pe, offset, dest, bytes);
    oriel_wait_for_mpi(call, request_done, &request);
    if (counted) atomic_fetch_sub(&requests, 1);
}

struct watched_word {
    _Atomic uint64_t *word;
    uint64_t before;
};

static bool has_changed(void *state) {
    const struct watched_word *watched = state;
    oriel_mpi_poll();
    return *watched->word != watched->before;
}

/* Where MPI_Rget blocks, a plain get overwrites a random number, and the caller watches for that.
 * The word is static because MPI may use it until the next flush. */
static void ping_without_request(const struct oriel_call *call, int window, int pe) {
    struct watched_word watched = {&windows[window].answer, oriel_hash_word(oriel_now_ns(), 64)};
    *watched.word = watched.before;
    oriel_mpi_transfer(ORIEL_GET, window, pe, 0, (char *)watched.word, sizeof watched.before);
    oriel_wait_for_mpi(call, has_changed, &watched);
}

void oriel_ping(const struct oriel_call *call, int window, int pe) {
    char byte;
    if (oriel_workaround_on(ORIEL_WORKAROUND_BLOCKING_RGET))
        ping_without_request(call, window, pe);
    else
        oriel_get_by_request(call, window, pe, 0, &byte, sizeof byte);
    atomic_compare_exchange_strong(&windows[window].marks[pe % MARKS], &(int){pe + 1}, 0);
}

void oriel_pings_count(int window, int pe, size_t bytes) {
    bytes += atomic_load_explicit(&windows[window].bytes, memory_order_relaxed);
    bool due = bytes >= oriel_bulk_bytes();
    atomic_store_explicit(&windows[window].bytes, due ? 0 : bytes, memory_order_relaxed);
    if (due) windows[window].marks[pe % MARKS] = pe + 1;
}

void oriel_ping_if_marked(const struct oriel_call *call, int window, int pe) {
    if (windows[window].marks[pe % MARKS] == pe + 1) oriel_ping(call, window, pe);
}

void oriel_ping_all_marked(const struct oriel_call *call, int window,
                           const struct oriel_targets *targets) {
    struct window_pings *pings = &windows[window];
    if (pings->bytes > 0) atomic_store_explicit(&pings->bytes, 0, memory_order_relaxed);
    for (int i = 0; i < MARKS; i++) {
        int pe = pings->marks[i] - 1;
        if (pe >= 0 && (!targets || oriel_targets_may_hold(targets, pe)))
            oriel_ping(call, window, pe);
    }
}
