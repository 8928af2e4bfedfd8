/* Returns from main with messages on their way, and without shmem_finalize. */
#include "crew.h"

static void handler(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)pe, (void)state;
    usleep(2000);
    EXPECT_EQ(write(STDOUT_FILENO, "handled\n", 8), 8);
}

int main(void) {
    start_pe(SHMEM_THREAD_SINGLE);
    int id = shmemx_am_register(handler, NULL);
    for (int i = 0; i < 20; i++) shmemx_am_send(id, NULL, 0, next);
    return 0;
}
