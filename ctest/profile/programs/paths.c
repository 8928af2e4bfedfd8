// Calls that differ only in their outer callers, for one PE.
#include <shmem.h>

enum { DEPTH = 12 };

static long word;
static volatile int rounds = 5, calls;

__attribute__((noinline)) static void store(void) {
    shmem_long_p(&word, 1, 0); // in store
    calls = calls + 1;
}

__attribute__((noinline)) static void insert(void) {
    store(); // in insert
    calls = calls + 1;
}

__attribute__((noinline)) static void wrapper(void) {
    insert(); // in wrapper
    calls = calls + 1;
}

// Its return address moves on the stack.
__attribute__((noinline)) static void with_array(int length) {
    volatile char array[length];
    array[0] = 0;
    wrapper(); // in with_array
    calls = calls + array[0];
}

__attribute__((noinline)) static void branch(int depth) {
    if (!depth) {
        shmem_long_g(&word, 0); // at a leaf
    } else {
        branch(depth - 1);
        calls = calls + 1;
        branch(depth - 1);
    }
    calls = calls + 1;
}

int main(void) {
    shmem_init();
    for (int i = 0; i < rounds; i++) wrapper();     // first loop
    for (int i = 0; i < 3 * rounds; i++) wrapper(); // second loop
    for (int i = 1; i <= 20 * rounds; i++) {
        with_array(i * 8);          // growing
        if (i % 2) with_array(400); // fixed
    }
    branch(DEPTH);
    shmem_finalize();
    return 0;
}
