/* Workers start with the first task, sleep when idle, and end at the last finalize. */
#include "common.h"

#include <dirent.h>
#include <pthread.h>

static int thread_count(void) {
    DIR *threads = opendir("/proc/self/task");
    EXPECT(threads);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(threads));) count += entry->d_name[0] != '.';
    closedir(threads);
    return count;
}

static void note_clock(void *clock) { EXPECT_EQ(pthread_getcpuclockid(pthread_self(), clock), 0); }

static long used_ns(clockid_t clock) {
    struct timespec used;
    EXPECT_EQ(clock_gettime(clock, &used), 0);
    return used.tv_sec * 1000000000L + used.tv_nsec;
}

int main(void) {
    start();
    int before = thread_count(), workers = shmemx_n_workers();
    shmem_task_scope_begin();
    shmem_task_scope_end();
    shmem_barrier_all();
    EXPECT_EQ(thread_count(), before);

    clockid_t clock;
    shmemx_task_nbi_at(note_clock, &clock, workers - 1);
    shmem_barrier_all();
    EXPECT_EQ(thread_count(), before + workers - 1);

    /* Ends only once the worker has spent no time at all for a while. */
    for (long used = -1; workers > 1 && used != used_ns(clock); nap_ms(50)) used = used_ns(clock);

    atomic_long count = 0;
    shmem_init();
    shmem_task_nbi(increment_late, &count);
    shmem_finalize();
    EXPECT_EQ(count, 1);
    shmem_task_nbi(increment_late, &count);
    shmem_finalize();
    EXPECT_EQ(count, 2);
    while (thread_count() > before) nap_ms(1);
    printf("%d workers\n", workers);
    return 0;
}
