/* Pages that the adapter has registered must stay the ones that the program sees. argv[1] says
 * what could replace them:
 *   move: shmem_init, which wants the globals in shared memory and finds its descriptor closed;
 *   fork: a child, which gets a copy of the globals;
 *   full: an allocation when /dev/shm is full, which gives pages back if it fails. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BYTES = 1 << 18 };

static char global[BYTES];

/* Every PE sends to the next, so some of the data crosses the network. */
static void exchange(char *symmetric, char value) {
    char *data = malloc(BYTES);
    memset(data, value, BYTES);
    shmem_barrier_all();
    shmem_putmem(symmetric, data, BYTES, (shmem_my_pe() + 1) % shmem_n_pes());
    shmem_barrier_all();
    EXPECT_EQ(memcmp(symmetric, data, BYTES), 0);
    free(data);
}

static void close_memory_files(void) {
    for (int file = 3; file < 64; file++) {
        char path[32], target[64] = "";
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
        if (readlink(path, target, sizeof target - 1) > 0 && strstr(target, "memfd:")) close(file);
    }
}

static void start_under_a_window_of_the_program(void) {
    int rank, size, provided;
    MPI_Win window;
    close_memory_files();
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    char *aligned = global + -(size_t)global % 4096, value = 5;
    MPI_Win_create(aligned, 4096, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    shmem_init();
    MPI_Win_fence(0, window);
    MPI_Put(&value, 1, MPI_CHAR, (rank + 1) % size, 0, 1, MPI_CHAR, window);
    MPI_Win_fence(0, window);
    EXPECT_EQ(*aligned, value);
    exchange(global, 1);
    MPI_Win_free(&window);
    shmem_finalize();
    MPI_Finalize();
}

static void fork_between_puts(void) {
    char *block = shmem_malloc(BYTES);
    exchange(global, 1);
    int status;
    pid_t child = fork();
    if (child == 0) _exit(global[0] + 1);
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT(WIFEXITED(status) && WEXITSTATUS(status) == 2);
    memset(global, 0, BYTES);
    memset(block, 0, BYTES);
    exchange(global, 2);
    exchange(block, 3);
}

static void allocate_while_shm_is_full(void) {
    /* MPI's own sparse buffers need the 3 MB that this leaves. The block has 8 MiB. */
    const char *fill =
        "mount -o remount,size=$(($(df -k --output=used /dev/shm | tail -n 1) + 3000))k /dev/shm";
    if (shmem_my_pe() == 0) EXPECT_EQ(system(fill), 0);
    shmem_barrier_all();
    char *block = shmem_malloc((size_t)32 * BYTES);
    if (shmem_my_pe() == 0) EXPECT_EQ(system("mount -o remount,size=50% /dev/shm"), 0);
    EXPECT(block);
    exchange(block + (size_t)31 * BYTES, 4);
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    if (!strcmp(argv[1], "move")) {
        start_under_a_window_of_the_program();
        return 0;
    }
    shmem_init();
    if (!strcmp(argv[1], "fork"))
        fork_between_puts();
    else
        allocate_while_shm_is_full();
    shmem_finalize();
    return 0;
}
