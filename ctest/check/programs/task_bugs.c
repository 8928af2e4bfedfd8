/* Tasks pass a word around. The argument chooses a bug: "race", "deadlock" or "none". */
#include "expect.h"

#include <shmemx.h>
#include <string.h>

static long data, flag;
static const char *bug;

static void send(void *unused) {
    (void)unused;
    int other = 1 - shmem_my_pe();
    shmem_long_p(&data, 7, other);
    if (strcmp(bug, "race") != 0) shmem_fence();
    shmem_long_atomic_set(&flag, strcmp(bug, "deadlock") != 0, other);
}

static void receive(void *unused) {
    (void)unused;
    EXPECT_EQ(shmem_long_g(&data, shmem_my_pe()), 7);
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    bug = argv[1];
    shmem_init();
    shmemx_task_scope_begin();
    shmemx_long_task_nbi_when(receive, NULL, &flag, SHMEM_CMP_EQ, 1);
    shmemx_task_nbi(send, NULL);
    shmemx_task_scope_end();
    shmem_finalize();
    return 0;
}
