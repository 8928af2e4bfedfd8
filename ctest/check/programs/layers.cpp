/* All PEs race through many layers of templates with long names, each in a thread. */
#include "layers.hpp"

#include <map>
#include <string>
#include <thread>

static long word;

static void work() {
    using Tag = std::map<std::string, std::map<std::string, int>>;
    Layer<20, Tag>::store(&word, shmem_my_pe(), Tag{}); // user
}

int main() {
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    std::thread(work).join();
    shmem_finalize();
}
