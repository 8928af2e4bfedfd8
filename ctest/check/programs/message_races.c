/* The order that active messages give, and the order that they do not. */
#include "handoffs.h"

#include <shmemx.h>
#include <unistd.h>

static int announced, answered, quieted, forwarded, unrelated;
static int read_id, store_id, ask_id, answer_id, forward_id;

static void read_announced(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)pe, (void)state;
    use(announced); // races
}

static void store(const void *payload, size_t bytes, int pe, void *state) {
    (void)bytes, (void)pe, (void)state;
    *(*(const int *)payload ? &forwarded : &quieted) = 7;
}

static void ask(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)pe, (void)state;
    answered = 7;
    shmemx_am_reply(answer_id, NULL, 0);
}

static void answer(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)state;
    use(shmem_int_g(&answered, pe));
}

static void forward(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)state;
    shmemx_am_send(store_id, &(int){1}, sizeof(int), pe);
}

static void put_and_announce(void) {
    if (me != 0) return;
    shmem_int_p(&announced, 7, 1);
    if (fixed) shmem_quiet();
    shmemx_am_send(read_id, NULL, 0, 1);
}

static void read_after_quiet(void) {
    shmemx_am_barrier();
    if (me != 0) return;
    shmemx_am_send(store_id, &(int){0}, sizeof(int), 1);
    if (fixed) shmemx_am_quiet();
    while (!shmem_int_g(&quieted, 1)) usleep(1000); // races
}

static void read_in_reply_and_after_phase(void) {
    shmemx_am_barrier();
    if (me == 0) shmemx_am_send(ask_id, NULL, 0, 1);
    if (me == 1) shmemx_am_send(forward_id, NULL, 0, 0);
    shmemx_am_barrier();
    use(shmem_int_g(&forwarded, 1));
}

/* Both operations are complete, and no message orders them. */
static void race_beside_messages(void) {
    shmemx_am_barrier();
    if (me == 0) {
        shmem_int_p(&unrelated, 7, 1);
        shmem_quiet();
    }
    if (fixed) shmemx_am_barrier();
    while (me == 1 && !fixed && !*(volatile int *)&unrelated) usleep(1000); // races
    if (me == 1 && fixed) use(unrelated);
}

int main(int argc, char **argv) {
    (void)argv;
    start(argc);
    read_id = shmemx_am_register(read_announced, NULL);
    store_id = shmemx_am_register(store, NULL);
    answer_id = shmemx_am_register(answer, NULL);
    ask_id = shmemx_am_register(ask, NULL);
    forward_id = shmemx_am_register(forward, NULL);
    shmem_barrier_all();
    put_and_announce();
    read_after_quiet();
    read_in_reply_and_after_phase();
    race_beside_messages();
    shmem_finalize();
    return 0;
}
