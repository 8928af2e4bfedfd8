/* A library of templates between a program and OpenSHMEM. */
#include <shmem.h>

template <int Depth, class Tag> struct Layer {
    static void store(long *word, long value, const Tag &tag) {
        Layer<Depth - 1, Tag>::store(word, value, tag);
    }
};

template <class Tag> struct Layer<0, Tag> {
    static void store(long *word, long value, const Tag &) { shmem_long_p(word, value, 0); }
};
