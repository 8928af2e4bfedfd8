/* Usage: blocked_server serves|exit CALL... PE 0 makes each call towards PE 1, which is stopped, so
 * the call cannot end. PE 2 then needs PE 0, and lets PE 1 go on only when it has been served. If
 * PE 0 is deaf in the call, the job hangs. With `exit`, PE 2 ends the job instead, and lets PE 1 go
 * on only when PE 0 has flushed its output. */
#define _GNU_SOURCE
#include "expect.h"
#include "processes.h"

#include <mpi.h>
#include <shmemx.h>
#include <stdatomic.h>
#include <string.h>

enum { LARGE = 24 << 20, MEDIUM = 16 << 10, MEDIUM_PUTS = 3000, ROUNDS = 4 };

static char *block, *local;
static long *words;
static int processes[3], echo;
static atomic_int echoes;
static atomic_int told;

static void put(void) { shmem_putmem(block, local, LARGE, 1); }
static void get(void) { shmem_getmem(local, block, LARGE, 1); }
static void put_nbi(void) { shmem_putmem_nbi(block, local, LARGE, 1); }
static void get_nbi(void) { shmem_getmem_nbi(local, block, LARGE, 1); }
static void atomic(void) { shmem_long_atomic_fetch_inc(&words[1], 1); }

static void put_signal(void) {
    shmem_putmem_signal(block, local, LARGE, (uint64_t *)&words[2], 1, SHMEM_SIGNAL_ADD, 1);
}

static void pe_quiet(void) {
    put_nbi();
    shmem_pe_quiet(&(int){1}, 1);
}

static void fence(void) {
    put_nbi();
    shmem_fence();
    shmem_long_p(&words[3], 1, 1);
}

static void put_then_atomic(void) {
    put_nbi();
    atomic();
}

static void many_puts(void) {
    for (int i = 0; i < MEDIUM_PUTS; i++) shmem_putmem_nbi(block, local, MEDIUM, 1);
}

static shmem_team_t pair;
static void broadcast(void) { shmem_broadcastmem(pair, block, block, LARGE, 0); }

static void own_mpi_call(void) {
    if (shmem_my_pe() == 0)
        MPI_Ssend(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static const struct call {
    const char *name;
    void (*make)(void);
    int collective;
} calls[] = {
    {"put", put, 0},
    {"get", get, 0},
    {"put-nbi", put_nbi, 0},
    {"get-nbi", get_nbi, 0},
    {"put-signal", put_signal, 0},
    {"pe-quiet", pe_quiet, 0},
    {"fence", fence, 0},
    {"many-puts", many_puts, 0},
    {"atomic", atomic, 0},
    {"put-then-atomic", put_then_atomic, 0},
    {"broadcast", broadcast, 1},
    {"mpi", own_mpi_call, 1},
};

static void on_echo(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)state;
    if (pe == 2) shmemx_am_reply(echo, NULL, 0);
    echoes++;
}

static void note_signal(int number) { told = number; }

static void await_signal(void) {
    while (!told) usleep(1000);
    told = 0;
}

static void need_pe_0(void) {
    long fetched[2];
    int before = echoes;
    for (int round = 1; round <= ROUNDS; round++) {
        shmem_long_iget(fetched, &words[4], 1, 2, 2, 0); /* by the channel, on any network */
        EXPECT_EQ(fetched[1], 42);
        long count = shmem_long_atomic_fetch_inc(words, 0);
        shmem_long_atomic_add(words, 2, 0);
        shmem_ulong_atomic_xor((unsigned long *)words, 1, 0);
        EXPECT_EQ(shmem_long_atomic_fetch(words, 0), (count + 3) ^ 1);
        shmemx_am_send(echo, NULL, 0, 0);
        shmemx_am_quiet();
        EXPECT_EQ(echoes, before + round);
    }
}

static ssize_t continue_pe_1(void *cookie, const char *text, size_t bytes) {
    (void)cookie;
    ssize_t written = write(STDOUT_FILENO, text, bytes);
    kill(processes[1], SIGCONT);
    return written;
}

static void block_pe_0(const struct call *call, int exits) {
    shmem_barrier_all();
    if (shmem_my_pe() == 0) {
        if (exits) {
            FILE *out = fopencookie(NULL, "w", (cookie_io_functions_t){.write = continue_pe_1});
            fputs("PE 0 flushed\n", out);
        }
        await_signal();
        stop_process(processes[1]);
        kill(processes[2], SIGUSR1);
        call->make();
        shmem_quiet();
        if (exits) await_signal(); /* none comes: the job ends */
    } else if (shmem_my_pe() == 1) {
        kill(processes[0], SIGUSR1); /* it has left the barrier, and can be stopped */
        if (call->collective) call->make();
    } else {
        await_signal();
        usleep(50000); /* only makes it likely that PE 0 has got as far as it can */
        if (exits) shmem_global_exit(7);
        need_pe_0();
        kill(processes[1], SIGCONT);
        printf("%s\n", call->name);
        fflush(stdout);
    }
}

int main(int argc, char **argv) {
    signal(SIGUSR1, note_signal);
    shmem_init();
    block = shmem_malloc(LARGE);
    local = calloc(1, LARGE);
    words = shmem_calloc(8, sizeof *words);
    words[6] = 42;
    for (int pe = 0; pe < 3; pe++) shmem_int_p(&processes[shmem_my_pe()], getpid(), pe);
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, 2, NULL, 0, &pair);
    echo = shmemx_am_register(on_echo, NULL);
    /* Making a connection needs both ends. */
    for (int pe = 0; pe < 3; pe++) shmem_getmem(local, block, MEDIUM, pe);
    for (int i = 2; i < argc; i++)
        for (size_t j = 0; j < sizeof calls / sizeof *calls; j++)
            if (strcmp(argv[i], calls[j].name) == 0)
                block_pe_0(&calls[j], strcmp(argv[1], "exit") == 0);
    shmem_finalize();
    free(local);
    return 0;
}
