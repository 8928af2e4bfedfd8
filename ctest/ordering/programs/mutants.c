/* Routines that do nothing, to link in place of the library's. A macro chooses which. */
#include <shmem.h>

#ifdef NO_FENCE
void shmem_fence(void) {}
void shmem_ctx_fence(shmem_ctx_t ctx) { (void)ctx; }
#endif

#ifdef NO_QUIET
void shmem_quiet(void) {}
void shmem_ctx_quiet(shmem_ctx_t ctx) { (void)ctx; }
#endif

#ifdef NO_PE_QUIET
void shmem_ctx_pe_quiet(shmem_ctx_t ctx, const int *target_pes, size_t npes) {
    (void)ctx, (void)target_pes, (void)npes;
}
#endif

#ifdef NO_LOCK
void shmem_set_lock(long *lock) { (void)lock; }
void shmem_clear_lock(long *lock) { (void)lock; }
#endif

#ifdef NO_BARRIER
void shmem_barrier_all(void) {}
#endif

#ifdef BARRIER_WITHOUT_QUIET
void shmem_barrier_all(void) { shmem_sync_all(); }
#endif
