// Sleeps in every way, and prints how many seconds each clock has seen pass.
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <ctime>
#include <functional>
#include <mpi.h>
#include <mutex>
#include <omp.h>
#include <poll.h>
#include <shmem.h>
#include <shmemx.h>
#include <sys/select.h>
#include <sys/time.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

using namespace std::chrono_literals;

double seconds_on(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

double time_of_day() {
    timeval now{};
    gettimeofday(&now, nullptr);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_usec) / 1e6;
}

double steady() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

// 1000 s in each of six ways.
void sleep_long() {
    sleep(1000);
    usleep(1000000000);
    poll(nullptr, 0, 1000000);
    timeval limit{1000, 0};
    select(0, nullptr, nullptr, nullptr, &limit);
    std::this_thread::sleep_for(1000s);
    timespec end{static_cast<time_t>(seconds_on(CLOCK_MONOTONIC)) + 1000, 0};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, nullptr);
}

// Its deadline lies far in the real clock's future.
void time_out() {
    std::mutex mutex;
    std::unique_lock<std::mutex> lock(mutex);
    std::condition_variable().wait_for(lock, 10ms, [] { return false; });
}

} // namespace

int main() {
    shmem_init();
    const std::vector<std::function<double()>> clocks = {
        [] { return seconds_on(CLOCK_MONOTONIC); },
        [] { return seconds_on(CLOCK_REALTIME); },
        [] { return static_cast<double>(time(nullptr)); },
        time_of_day,
        steady,
        shmemx_wtime,
        MPI_Wtime,
        omp_get_wtime};
    std::vector<double> before(clocks.size());
    for (size_t i = 0; i < clocks.size(); i++) before[i] = clocks[i]();
    sleep_long();
    shmem_barrier_all();
    time_out();
    for (double end = steady() + 0.001; steady() < end;) continue;
    for (size_t i = 0; i < clocks.size(); i++) printf("%.0f\n", clocks[i]() - before[i]);
    shmem_finalize();
    return 0;
}
