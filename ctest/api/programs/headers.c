/* Compiles as every C and C++ dialect, with HEADER as any of the public headers. */
#ifndef HEADER
#define HEADER <shmem.h>
#endif
#include HEADER

#if defined(MPI_VERSION) || defined(I) || defined(complex) || defined(bool) && !defined(__cplusplus)
#error "the header brings in names that are the user's"
#endif

#define SAME_WHEN_OLD(name) (_##name == (name))

// NOLINTBEGIN(misc-redundant-expression): that they are the same is the point
typedef char old_constants
    [SAME_WHEN_OLD(SHMEM_MAJOR_VERSION) && SAME_WHEN_OLD(SHMEM_MINOR_VERSION) &&
             SAME_WHEN_OLD(SHMEM_MAX_NAME_LEN) && SAME_WHEN_OLD(SHMEM_SYNC_VALUE) &&
             SAME_WHEN_OLD(SHMEM_CMP_EQ) && SAME_WHEN_OLD(SHMEM_CMP_NE) &&
             SAME_WHEN_OLD(SHMEM_CMP_LT) && SAME_WHEN_OLD(SHMEM_CMP_LE) &&
             SAME_WHEN_OLD(SHMEM_CMP_GT) && SAME_WHEN_OLD(SHMEM_CMP_GE) &&
             SAME_WHEN_OLD(SHMEM_BARRIER_SYNC_SIZE) && SAME_WHEN_OLD(SHMEM_BCAST_SYNC_SIZE) &&
             SAME_WHEN_OLD(SHMEM_COLLECT_SYNC_SIZE) && SAME_WHEN_OLD(SHMEM_REDUCE_SYNC_SIZE) &&
             SAME_WHEN_OLD(SHMEM_REDUCE_MIN_WRKDATA_SIZE) &&
             sizeof _SHMEM_VENDOR_STRING == sizeof SHMEM_VENDOR_STRING
         ? 1
         : -1];
// NOLINTEND(misc-redundant-expression)

typedef char thread_levels_ascend[SHMEM_THREAD_SINGLE < SHMEM_THREAD_FUNNELED &&
                                          SHMEM_THREAD_FUNNELED < SHMEM_THREAD_SERIALIZED &&
                                          SHMEM_THREAD_SERIALIZED < SHMEM_THREAD_MULTIPLE
                                      ? 1
                                      : -1];

long work_arrays[SHMEM_ALLTOALL_SYNC_SIZE][SHMEM_ALLTOALLS_SYNC_SIZE][SHMEM_SYNC_SIZE];
shmem_team_t teams[] = {SHMEM_TEAM_WORLD, SHMEM_TEAM_SHARED, SHMEM_TEAM_INVALID};
shmem_ctx_t contexts[] = {SHMEM_CTX_DEFAULT, SHMEM_CTX_INVALID};

/* Warns of a missing result unless shmem_global_exit is known not to return. */
int leave(int I, int complex) { shmem_global_exit(I + complex); }

#if defined(__cplusplus) || defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
void use_names_with_two_forms(long *sync, uint64_t *word) {
    shmem_sync(teams[0]);
    shmem_sync(0, 0, 1, sync);
    shmem_signal_set(word, 1, 0);
    shmem_signal_add(word, 1, 0);
    shmem_signal_set(contexts[0], word, 1, 0);
    shmem_signal_add(contexts[0], word, 1, 0);
}
#endif
