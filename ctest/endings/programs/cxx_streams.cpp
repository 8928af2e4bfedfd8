// Usage: cxx_streams global_exit|exit waits|writes. PE 0 ends the job, while PE 1 has a line in
// each of several C++ streams, and either waits or writes numbered lines without end.
#include "expect.h"

#include <fstream>
#include <iostream>
#include <memory>
#include <shmem.h>
#include <string>
#include <unistd.h>
#include <vector>

static std::ofstream opened, assigned;
static std::unique_ptr<std::fstream> on_heap;
static std::vector<std::ofstream> moved;

static void write_lines() {
    for (int i = 0; i < 1000; i++) *std::make_unique<std::ofstream>("closed") << "line\n";
    opened.open("opened");
    assigned = std::ofstream("assigned");
    on_heap = std::make_unique<std::fstream>("on_heap", std::ios::out);
    moved.emplace_back("moved");
    opened << "line\n";
    assigned << "line\n";
    *on_heap << "line\n";
    moved[0] << "line\n";
    moved.resize(100);
    std::cout << "line\n";
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 3);
    std::ios::sync_with_stdio(false);
    shmem_init();
    std::ofstream numbers;
    if (shmem_my_pe() == 1) {
        write_lines();
        numbers.open("numbers");
        numbers << "0\n";
    }
    shmem_barrier_all();
    if (shmem_my_pe() == 0 && argv[1] == std::string("exit")) return 7;
    if (shmem_my_pe() == 0) shmem_global_exit(7);
    for (long i = 1; argv[2] == std::string("writes"); i++) {
        numbers << i << '\n';
        if (i % 100 == 0) usleep(100);
    }
    shmem_barrier_all();
}
