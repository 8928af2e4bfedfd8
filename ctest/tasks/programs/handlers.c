/* A message's handler makes a task, which belongs to the top-level scope, whichever scope the
 * thread that ran the handler was in. */
#include "common.h"

static atomic_long handled, finished;
static shmemx_promise_t arrival, gate;

static void wait_for_gate(void *unused) {
    (void)unused;
    shmemx_future_wait(shmemx_promise_future(gate));
    finished++;
}

static void handle(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)pe, (void)state;
    if (++handled == 1)
        shmemx_promise_satisfy(arrival, NULL);
    else
        shmem_task_nbi(wait_for_gate, NULL);
}

static void send_and_poll(void *id) {
    shmemx_am_send((int)as_number(id), NULL, 0, next_pe);
    shmem_task_scope_begin();
    while (handled < 2) shmemx_am_poll();
    shmem_task_scope_end();
}

int main(void) {
    start();
    arrival = shmemx_promise_create();
    gate = shmemx_promise_create();
    int id = shmemx_am_register(handle, NULL);
    shmemx_am_send(id, NULL, 0, next_pe);
    while (!shmemx_future_test(shmemx_promise_future(arrival))) continue;
    shmem_sync_all();

    shmem_task_scope_begin();
    shmem_task_nbi(send_and_poll, as_pointer(id));
    shmem_task_scope_end();
    shmemx_promise_satisfy(gate, NULL);
    shmem_finalize();
    EXPECT_EQ(finished, 1);
    return 0;
}
