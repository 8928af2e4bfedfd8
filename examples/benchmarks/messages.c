// The time of one active message among many, from PE 0 to the last PE. Sizes are the payload's.
#include "harness.h"

#include <shmemx.h>
#include <stdatomic.h>

static long payload[SHMEMX_AM_MAX_PAYLOAD / sizeof(long)];
static atomic_long handled, answered;
static int count_id, ask_id, answer_id;

static void count(const void *words, size_t bytes, int pe, void *counter) {
    (void)pe;
    size_t last = bytes / sizeof(long) - 1;
    if (((const long *)words)[last] == pattern(0, last)) ++*(atomic_long *)counter;
}

static void ask(const void *words, size_t bytes, int pe, void *counter) {
    count(words, bytes, pe, counter);
    shmemx_am_reply(answer_id, words, bytes);
}

static void prepare(size_t size) {
    require(size <= sizeof payload, "a payload takes sizes up to 64k");
    handled = answered = 0;
}

static void send_all(int id, size_t size, long messages) {
    for (; me == 0 && messages > 0; messages--) shmemx_am_send(id, payload, size, pes - 1);
    shmemx_am_quiet();
}

static void run_send(size_t size, long messages) { send_all(count_id, size, messages); }

static void run_reply(size_t size, long messages) { send_all(ask_id, size, messages); }

static bool check_send(size_t size, long total) {
    (void)size;
    return me != pes - 1 || handled == total;
}

static bool check_reply(size_t size, long total) {
    return check_send(size, total) && (me != 0 || answered == total);
}

static const bench_row rows[] = {
    {"am_send", prepare, run_send, check_send, .fixed_size = 0},
    {"am_reply", prepare, run_reply, check_reply, .fixed_size = 0},
};

int main(int argc, char **argv) {
    bench_start(argc, argv, rows, COUNT_OF(rows), "8,64,1k,8k,64k");
    require_two_pes();
    fill(payload, COUNT_OF(payload), 0);
    answer_id = shmemx_am_register(count, &answered);
    count_id = shmemx_am_register(count, &handled);
    ask_id = shmemx_am_register(ask, &handled);
    return bench_run();
}
