/* On the direct path, active messages start their thread only when a handler is registered. */
#include "crew.h"

#include <glob.h>

static size_t thread_count(void) {
    glob_t found;
    EXPECT_EQ(glob("/proc/self/task/*", GLOB_NOSORT, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void ignore(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)pe, (void)state;
}

int main(void) {
    start_pe(SHMEM_THREAD_SINGLE);
    size_t before = thread_count();
    shmemx_am_poll();
    shmemx_am_quiet();
    EXPECT_EQ(thread_count(), before);
    shmemx_am_register(ignore, NULL);
    shmemx_am_register(ignore, NULL);
    EXPECT_EQ(thread_count(), before + 1);
    shmem_finalize();
    return 0;
}
