/* large_handler_frame computing|waiting KIB: a handler fills a KIB-sized array. While the main
 * program computes, the progress thread runs it. While it waits for a future, its worker may. */
#include "common.h"

static atomic_bool handled;
static long frame_bytes;

static void handle(const void *payload, size_t bytes, int pe, void *promise) {
    (void)payload, (void)bytes, (void)pe;
    volatile char frame[frame_bytes];
    for (long i = 0; i < frame_bytes; i += 65536) frame[i] = 1;
    handled = frame[0];
    shmemx_promise_satisfy(promise, NULL);
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 3);
    frame_bytes = atol(argv[2]) << 10;
    start();
    shmemx_promise_t promise = shmemx_promise_create();
    shmemx_am_send(shmemx_am_register(handle, promise), NULL, 0, me);
    if (!strcmp(argv[1], "waiting")) shmemx_future_wait(shmemx_promise_future(promise));
    while (!handled) nap_ms(1);
    shmem_finalize();
    shmemx_promise_destroy(promise);
    return 0;
}
