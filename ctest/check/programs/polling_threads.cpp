/* Threads other than the main one poll for a flag that nobody sets, in the way that the argument
 * names. With "late" the other PE sets the flags, but later than a deadlock is reported. */
#include <shmem.h>

#include <chrono>
#include <string>
#include <thread>

static long flags[2];

static void poll(int index) {
    while (!shmem_test(&flags[index], SHMEM_CMP_EQ, 1L)) continue; // one two openmp
}

static void poll_politely() {
    while (!shmem_atomic_fetch(&flags[0], 1)) { // polite
        std::this_thread::yield();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

static void start_pollers(const std::string &way) {
    if (way == "one") std::thread(poll, 0).join();
    if (way == "polite") std::thread(poll_politely).join();
    if (way == "two" || way == "late") {
        std::thread first(poll, 0), second(poll, 1);
        first.join();
        second.join();
    }
    if (way != "openmp") return;
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 2; i++)
        if (i == 1) poll(i);
}

int main(int argc, char **argv) {
    const std::string way = argv[argc - 1];
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    if (shmem_my_pe() == 0) start_pollers(way);
    if (shmem_my_pe() == 1 && way == "late") {
        std::this_thread::sleep_for(std::chrono::seconds(3));
        for (long &flag : flags) shmem_atomic_set(&flag, 1L, 0);
    }
    shmem_finalize();
}
