/* Makes the mistake that argv[1] names. */
#include "crew.h"

static const char *mistake;
static int id;
static long word;

static bool is(const char *name) { return strcmp(mistake, name) == 0; }

static void handler(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)pe, (void)state;
    shmem_ctx_t context;
    if (is("quiet in handler")) shmemx_am_quiet();
    if (is("phase in handler")) shmemx_am_barrier();
    if (is("barrier in handler")) shmem_barrier_all();
    if (is("wait in handler")) shmem_long_wait_until(&word, SHMEM_CMP_EQ, 1);
    if (is("lock in handler")) shmem_set_lock(&word);
    if (is("malloc in handler")) shmem_malloc(8);
    if (is("context in handler")) shmem_ctx_create(0, &context);
    if (is("finalize in handler")) shmem_finalize();
    if (is("init in handler")) shmem_init();
    if (is("exit in handler")) exit(0);
    if (is("global exit in handler")) shmem_global_exit(7);
    if (is("unknown reply")) shmemx_am_reply(9, NULL, 0);
    if (is("reply to reply") || is("two replies")) shmemx_am_reply(id, NULL, 0);
    if (is("two replies")) shmemx_am_reply(id, NULL, 0);
}

int main(int argc, char **argv) {
    static char payload[SHMEMX_AM_MAX_PAYLOAD + 1];
    EXPECT_EQ(argc, 2);
    mistake = argv[1];
    if (is("before init")) shmemx_am_register(handler, NULL);
    if (is("phase before init")) shmemx_am_barrier();
    start_pe(SHMEM_THREAD_SINGLE);
    if (is("nothing registered")) shmemx_am_send(1, NULL, 0, me);
    id = shmemx_am_register(is("null handler") ? NULL : handler, NULL);
    while (is("too many handlers")) shmemx_am_register(handler, NULL);
    if (is("reply outside handler")) shmemx_am_reply(id, NULL, 0);
    shmemx_am_send(is("unknown id") ? 0 : id, is("null payload") ? NULL : payload,
                   is("long payload") ? sizeof payload : 8, is("unknown pe") ? pes : me);
    shmemx_am_quiet();
    shmem_finalize();
    return 0;
}
