// Usage: exit_handlers one|waiting|all. PE 0, or every PE, calls shmem_global_exit(7) with exit
// handlers that use OpenSHMEM. The last of them, a stream's destructor, writes the file out.PE.
#include "expect.h"

#include <atomic>
#include <fstream>
#include <shmem.h>
#include <string>
#include <thread>
#include <unistd.h>

static std::ofstream out;
static long counter, never, constant = 42;

struct Library {
    Library() {
        int level;
        shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level);
    }
    ~Library() { shmem_finalize(); }
};

struct Buffer {
    void *block = shmem_malloc(64);
    ~Buffer() { shmem_free(block); }
};

struct Communicator {
    std::atomic<bool> stop{false};
    std::thread thread{[this] {
        while (!stop) shmem_long_atomic_fetch_inc(&counter, 1);
    }};
    ~Communicator() {
        usleep(100000 + 400000 * shmem_my_pe());
        stop = true;
        thread.join();
    }
};

static void use_other_pes() {
    shmem_barrier_all();
    out << shmem_long_g(&constant, 1) << '\n';
}

static void wait_in_vain() { shmem_long_wait_until(&never, SHMEM_CMP_NE, 0); }

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    std::string who = argv[1];
    static Library library;
    static Buffer buffer;
    static Communicator communicator;
    out.open("out." + std::to_string(shmem_my_pe()));
    atexit(use_other_pes);
    if (who == "waiting") atexit(wait_in_vain);
    shmem_barrier_all();
    if (who == "all" || shmem_my_pe() == 0) shmem_global_exit(7);
    shmem_long_wait_until(&never, SHMEM_CMP_NE, 0);
}
