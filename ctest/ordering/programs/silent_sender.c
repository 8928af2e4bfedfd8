/* No operation waits for a call that never comes. PE 0 writes to the last PE, and then makes no
 * OpenSHMEM call until that PE has answered. The argument says what it does instead: "compute", or
 * block in "mpi". The write may be alone, or end a burst, follow a fence, or lie in a batch
 * session. */
#include "writes.h"

#include <mpi.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { BURST_WORDS = 500, PATIENCE_SECONDS = 30 };
enum prelude { ALONE, BURST, LARGE_PUT_AND_FENCE, SMALL_PUT_AND_FENCE, SESSION, PRELUDES };

static struct cell global_cell, earlier;
static struct buffers buffers[2];
static uint64_t answer;
static char complaint[100];

static void complain(int signal_number) {
    (void)signal_number;
    _exit(write(STDERR_FILENO, complaint, strlen(complaint)) < 0 ? 2 : 1);
}

static void begin(shmem_ctx_t ctx, enum prelude prelude, int target) {
    if (prelude == SESSION) shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    for (int i = 0; prelude == BURST && i < BURST_WORDS; i++)
        shmem_p(ctx, &earlier.words[i], 1, target);
    if (prelude != LARGE_PUT_AND_FENCE && prelude != SMALL_PUT_AND_FENCE) return;
    write_cell(ctx, prelude == SMALL_PUT_AND_FENCE ? P : PUT_LARGE_NBI, &earlier, 0, 1, target,
               &buffers[0]);
    shmem_ctx_fence(ctx);
}

static void await_answer(bool in_mpi, uint64_t round, int target) {
    if (in_mpi)
        MPI_Recv(NULL, 0, MPI_BYTE, target, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else
        while (__atomic_load_n(&answer, __ATOMIC_ACQUIRE) != round) continue;
}

static void give_answer(bool in_mpi, uint64_t round, enum write write, struct cell *cell) {
    shmem_wait_until(&cell->words[(words_of(write) - 1) * stride_of(write)], SHMEM_CMP_EQ, round);
    if (has_signal(write)) shmem_signal_wait_until(&cell->signal, SHMEM_CMP_EQ, 1);
    if (in_mpi)
        MPI_Send(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    else
        shmem_atomic_set(&answer, round, 0);
}

int main(int argc, char **argv) {
    bool in_mpi = strcmp(argv[1], "mpi") == 0;
    if (in_mpi) MPI_Init(&argc, &argv);
    shmem_init();
    int me = shmem_my_pe(), target = shmem_n_pes() - 1;
    struct cell *heap_cell = shmem_calloc(1, sizeof *heap_cell);
    shmem_ctx_t contexts[2] = {SHMEM_CTX_DEFAULT};
    EXPECT_EQ(shmem_ctx_create(0, &contexts[1]), 0);
    signal(SIGALRM, complain);
    uint64_t round = 0;
    for (enum prelude prelude = 0; prelude < PRELUDES; prelude++)
        for (enum write write = 0; write < WRITES; write++) {
            round++;
            shmem_ctx_t ctx = contexts[round % 2];
            struct cell *cell = round % 3 ? heap_cell : &global_cell;
            cell->words[0] = cell->signal = 0;
            shmem_barrier_all();
            snprintf(complaint, sizeof complaint, "no answer to a %s after prelude %d\n",
                     write_names[write], prelude);
            alarm(PATIENCE_SECONDS);
            if (me == 0) {
                begin(ctx, prelude, target);
                write_cell(ctx, write, cell, 0, round, target, &buffers[1]);
                await_answer(in_mpi, round, target);
                shmem_ctx_session_stop(ctx);
                shmem_ctx_quiet(ctx);
            } else if (me == target) {
                give_answer(in_mpi, round, write, cell);
            }
            shmem_barrier_all();
        }
    alarm(0);
    shmem_finalize();
    if (in_mpi) MPI_Finalize();
}
