// Counts the locks that this thread takes while it writes to a file stream.
#include "expect.h"

#include <dlfcn.h>
#include <fstream>
#include <pthread.h>
#include <shmem.h>

static thread_local int locks;

template <typename Lock> static int count_and_take(const char *name, Lock *lock) {
    locks++;
    return reinterpret_cast<int (*)(Lock *)>(dlsym(RTLD_NEXT, name))(lock);
}

int pthread_mutex_lock(pthread_mutex_t *mutex) noexcept { return count_and_take(__func__, mutex); }
int pthread_rwlock_rdlock(pthread_rwlock_t *rwlock) noexcept {
    return count_and_take(__func__, rwlock);
}
int pthread_rwlock_wrlock(pthread_rwlock_t *rwlock) noexcept {
    return count_and_take(__func__, rwlock);
}

int main() {
    shmem_init();
    EXPECT(locks > 0); // so the libraries' locks are seen
    std::ofstream stream("/dev/null");
    locks = 0;
    for (int line = 0; line < 100; line++) stream << line << '\n' << std::flush;
    EXPECT_EQ(locks, 0);
    shmem_finalize();
}
