/* Usage: misuse MISTAKE. The last PE makes the mistake, which must end the job, while the others
 * wait. Run with a heap of 1 MiB. */
#include <shmem.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { HEAP_BYTES = 1 << 20, WORDS = HEAP_BYTES / sizeof(long) };

static const char *mistake;
static long global[8], psync[SHMEM_SYNC_SIZE], *heap;
static uint64_t signal_word;
static const long constant = 1;
static int npes;
static const shmem_team_t world = SHMEM_TEAM_WORLD;

static bool is(const char *name) { return strcmp(mistake, name) == 0; }

static void while_stopped(const char *when) {
    size_t length = strlen(when);
    const char *routine = strncmp(mistake, when, length) == 0 ? mistake + length : "";
    if (strcmp(routine, "my_pe") == 0) shmem_my_pe();
    if (strcmp(routine, "put") == 0) shmem_long_p(global, 1, 0);
    if (strcmp(routine, "atomic") == 0) shmem_long_atomic_inc(global, 0);
    if (strcmp(routine, "quiet") == 0) shmem_quiet();
    if (strcmp(routine, "barrier") == 0) shmem_barrier_all();
    if (strcmp(routine, "free") == 0) shmem_free(heap);
    if (strcmp(routine, "finalize") == 0) shmem_finalize();
}

static void bad_pes(shmem_ctx_t lone_ctx) {
    if (is("pe_of_put")) shmem_long_put(heap, global, 1, 7);
    if (is("pe_of_g")) shmem_long_g(global, -1);
    if (is("pe_of_atomic")) shmem_long_atomic_fetch_inc(heap, npes);
    if (is("pe_of_signal"))
        shmem_putmem_signal(heap, global, 1, &signal_word, 1, SHMEM_SIGNAL_SET, 7);
    if (is("pe_outside_team")) shmem_ctx_long_p(lone_ctx, heap, 1, 1);
    if (is("pe_of_quiet")) shmem_pe_quiet((int[]){0, 7}, 2);
    if (is("root")) shmem_long_broadcast(world, heap, global, 1, 7);
    if (is("active_set")) shmem_barrier(0, 1, 5, psync);
    if (is("stack_psync")) shmem_barrier(0, 0, shmem_n_pes(), (long[SHMEM_SYNC_SIZE]){0});
    if (is("outside_active_set")) shmem_barrier(0, 0, 1, psync);
}

static void bad_addresses(void) {
    long local[2] = {0}, *last = &heap[WORDS - 1];
    if (is("stack_dest")) shmem_long_put(local, global, 1, 0);
    if (is("stack_source")) shmem_long_get_nbi(global, local, 1, 0);
    if (is("stack_atomic")) shmem_long_atomic_add(local, 1, 0);
    if (is("stack_signal"))
        shmem_putmem_signal(heap, global, 1, (uint64_t *)local, 1, SHMEM_SIGNAL_ADD, 0);
    if (is("stack_wait")) shmem_long_wait_until(local, SHMEM_CMP_EQ, 0);
    if (is("stack_lock")) shmem_set_lock(local);
    if (is("stack_reduction")) shmem_long_sum_reduce(world, local, global, 1);
    if (is("pointer_to_peer")) shmem_long_p(shmem_ptr(heap, 0), 1, 0);
    if (is("constant_dest")) shmem_long_p((long *)&constant, 2, 0);
    if (is("past_heap")) shmem_putmem(last, local, sizeof(long) + 1, 0);
    if (is("past_globals")) shmem_long_get(heap, global, WORDS, 0);
    if (is("past_heap_by_stride")) shmem_long_iput(heap, local, WORDS, 1, 2, 0);
    if (is("past_heap_by_block")) shmem_long_ibget(global, last - 2, 2, 2, 2, 2, 0);
    if (is("past_heap_by_wait")) shmem_long_test_all(last, 2, NULL, SHMEM_CMP_EQ, 0);
    if (is("past_heap_by_collect")) shmem_long_collect(world, last, global, 2);
    if (is("negative_count")) shmem_long_put(heap, local, (size_t)-1, 0);
    if (is("wrapping_count")) shmem_long_get(local, heap, SIZE_MAX / sizeof(long) + 2, 0);
    if (is("wrapping_stride")) shmem_long_iput(heap, global, PTRDIFF_MAX / 4 + 1, 1, 2, 0);
    if (is("negative_stride")) shmem_long_ibget(global, heap + 2, 2, -1, 2, 2, 0);
    if (is("short_stride")) shmem_long_ibput(heap, global, 1, 2, 2, 2, 0);
}

static void null_and_misaligned(void) {
    void *odd = (char *)heap + 4;
    if (is("null_dest")) shmem_putmem(NULL, global, 1, 0);
    if (is("null_source")) shmem_putmem(heap, NULL, 1, 0);
    if (is("null_local_dest")) shmem_getmem(NULL, heap, 1, 0);
    if (is("null_signal_source"))
        shmem_putmem_signal(heap, NULL, 1, &signal_word, 1, SHMEM_SIGNAL_SET, 0);
    if (is("null_fetch")) shmem_long_atomic_fetch_nbi(NULL, heap, 0);
    if (is("null_indices")) shmem_long_test_some(global, 1, NULL, NULL, SHMEM_CMP_EQ, 0);
    if (is("null_config")) shmem_team_get_config(world, SHMEM_TEAM_NUM_CONTEXTS, NULL);
    if (is("null_team")) shmem_ctx_get_team(SHMEM_CTX_DEFAULT, NULL);
    if (is("misaligned_atomic")) shmem_int64_atomic_inc(odd, 0);
    if (is("misaligned_signal"))
        shmem_putmem_signal(global, global, 0, odd, 1, SHMEM_SIGNAL_SET, 0);
    if (is("misaligned_wait")) shmem_int64_test(odd, SHMEM_CMP_EQ, 0);
}

static void bad_handles(shmem_team_t lone_team, shmem_ctx_t lone_ctx) {
    if (is("invalid_ctx")) shmem_ctx_long_p(SHMEM_CTX_INVALID, heap, 1, 0);
    if (is("made_up_ctx")) shmem_ctx_quiet((shmem_ctx_t)global);
    if (is("default_ctx")) shmem_ctx_destroy(SHMEM_CTX_DEFAULT);
    if (is("invalid_team")) shmem_team_sync(SHMEM_TEAM_INVALID);
    if (is("made_up_team")) shmem_team_n_pes((shmem_team_t)global);
    if (is("world_team")) shmem_team_destroy(world);
    if (!is("stale_ctx") && !is("stale_team")) return;
    shmem_ctx_t successor;
    shmem_team_destroy(lone_team);
    shmem_ctx_create(0, &successor);
    if (is("stale_ctx")) shmem_ctx_long_atomic_inc(lone_ctx, heap, 0);
    if (is("stale_team")) shmem_team_my_pe(lone_team);
}

static void bad_values(void) {
    if (is("foreign_free")) shmem_free(global);
    if (is("inner_free")) shmem_free(heap + 2);
    if (is("inner_realloc")) shmem_realloc(heap + 2, 8);
    if (is("double_free")) shmem_free(heap), shmem_free(heap);
    if (is("comparison")) shmem_long_wait_until(global, 99, 0);
    if (is("signal_op")) shmem_putmem_signal(heap, global, 1, &signal_word, 1, 99, 0);
    if (is("negative_nreduce")) shmem_long_sum_to_all(heap, heap, -1, 0, 0, 1, global, psync);
}

int main(int argc, char **argv) {
    mistake = argv[argc - 1];
    while_stopped("early_");
    if (is("thread_level")) shmem_init_thread(99, &npes);
    shmem_init();
    npes = shmem_n_pes();
    heap = shmem_malloc(HEAP_BYTES);
    shmem_team_t lone_team;
    shmem_ctx_t lone_ctx;
    shmem_team_split_strided(world, npes - 1, 1, 1, NULL, 0, &lone_team);
    if (is("uneven_counts")) shmem_long_sum_reduce(world, heap, global, 1 + shmem_my_pe());
    bool last = shmem_my_pe() == npes - 1;
    if (last) {
        shmem_team_create_ctx(lone_team, 0, &lone_ctx);
        bad_pes(lone_ctx);
        bad_addresses();
        null_and_misaligned();
        bad_handles(lone_team, lone_ctx);
        bad_values();
    }
    shmem_finalize();
    if (last) while_stopped("late_");
    return 0;
}
