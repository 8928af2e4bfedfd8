/* Usage: last_thread finalized|running|thread_finalizes|tasks. main ends with pthread_exit,
 * while another thread is still at work. */
#include "expect.h"

#include <pthread.h>
#include <shmem.h>
#include <shmemx.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static const char *when;
static pthread_t main_thread;

static bool is(const char *wanted) { return strcmp(when, wanted) == 0; }

#ifdef TASKS
static void do_nothing(void *unused) { (void)unused; }
#endif

static void say_goodbye(void) { fputs("exit handler\n", stdout); }

static void *work(void *unused) {
    EXPECT_EQ(pthread_join(main_thread, NULL), 0);
    usleep(300000);
    if (is("thread_finalizes")) shmem_finalize();
    fputs("worked\n", stdout);
    return unused;
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    when = argv[1];
    atexit(say_goodbye);
    int level;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level);
#ifdef TASKS
    shmemx_task_nbi(do_nothing, NULL); /* starts the workers */
    shmem_barrier_all();
#endif
    if (is("finalized")) shmem_finalize();
    main_thread = pthread_self();
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, work, NULL), 0);
    pthread_exit(NULL);
}
