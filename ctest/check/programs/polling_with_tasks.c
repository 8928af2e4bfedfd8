/* PE 1 polls beside tasks or active messages, in the way that the argument names, while PE 0 waits
 * in shmem_finalize. The slow ways end, later than a deadlock is reported. */
#include <shmemx.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 400, STEP_US = 10000 };

static int flag;
static volatile int loaded;
static const char *wanted;

static bool is(const char *way) { return !strcmp(wanted, way); }

static void do_nothing(void *unused) { (void)unused; }

static void set_flag_slowly(void *unused) {
    (void)unused;
    for (int step = 0; step < STEPS; step++) {
        usleep(STEP_US);
        shmemx_task_yield();
    }
    shmem_int_atomic_set(&flag, 1, 1);
}

static void yield_for_ever(void *unused) {
    (void)unused;
    while (!loaded) shmemx_task_yield();
}

static void on_message(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)state;
    if (!is("slow_handler")) return;
    for (int step = 0; step < STEPS; step++) usleep(STEP_US);
    shmem_int_atomic_set(&flag, 1, pe);
}

static void poll(int handler) {
    shmemx_task_scope_begin();
    shmemx_task_nbi(is("yielding") ? yield_for_ever : do_nothing, NULL);
    shmemx_task_scope_end();
    if (is("slow_task")) shmemx_task_nbi(set_flag_slowly, NULL);
    if (handler) shmemx_am_send(handler, NULL, 0, 0);
    if (is("answered"))
        while (!loaded) shmemx_am_poll();                     // answered
    while (!shmem_int_test(&flag, SHMEM_CMP_EQ, 1)) continue; // finished
}

int main(int argc, char **argv) {
    wanted = argv[argc - 1];
    shmem_init();
    int handler = is("answered") || is("slow_handler") ? shmemx_am_register(on_message, NULL) : 0;
    if (shmem_my_pe() == 1) poll(handler);
    shmem_finalize();
    return 0;
}
