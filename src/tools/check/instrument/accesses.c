/* The calls that -fsanitize=thread puts before each load and store. Most repeat a transition of a
 * cell's state that the checker has already found free of races. Those are cached, and take no
 * lock. */
#include "tools/check/instrument/accesses.h"

#include "base/hash.h"
#include "runtime/companions.h"

#define INLINE static inline __attribute__((always_inline))

enum { CACHE_BITS = 10, CACHED = 1 << CACHE_BITS, CELL = sizeof(oriel_cell), SHORT_RANGE = 64 };

/* Threads share the caches without a lock. `tag` is key ^ after, so a torn entry matches no key. */
struct transition {
    uint64_t tag, after;
};

typedef uint64_t cell_pair __attribute__((may_alias, aligned(CELL)));

static struct oriel_module module = {.only_linked = true};
const struct oriel_thread_hooks *oriel_thread_hooks;

/* The first is indexed by the key's low bits, which is quick. The second hashes the key, and so
 * keeps transitions that collide in the first. */
static struct transition first_cache[CACHED], second_cache[CACHED];

__attribute__((constructor(101))) static void register_module(void) {
    shmemx_oriel_services(ORIEL_INTERFACE_VERSION)->register_module(&module, true);
    oriel_thread_hooks = module.hooks;
}

__attribute__((destructor(101))) static void unregister_module(void) {
    shmemx_oriel_services(ORIEL_INTERFACE_VERSION)->register_module(&module, false);
}

INLINE bool overlaps(const struct oriel_span *span, const void *address, size_t bytes) {
    return span->bytes && (uintptr_t)address + bytes - 1 - span->start < span->bytes + bytes - 1;
}

INLINE bool holds(const struct oriel_span *span, const void *address) {
    return (uintptr_t)address - span->start < span->bytes;
}

INLINE const struct oriel_cache_keys *running_keys(void) {
#ifdef ORIEL_HAVE_THREAD_POINTER
    return *(const struct oriel_cache_keys **)(oriel_thread_pointer() + module.keys_offset);
#else
    return module.running_keys();
#endif
}

INLINE bool has_cells_elsewhere(const void *address) {
    return holds(&module.mates, address) || holds(&module.hooks->shared_stack, address) ||
           holds(&module.shared_buffers[0], address) || holds(&module.shared_buffers[1], address);
}

static bool is_covered(const void *address, size_t bytes) {
    return holds(&module.segments[0], address) || holds(&module.segments[1], address) ||
           overlaps(&module.buffers, address, bytes) ||
           (module.elsewhere && has_cells_elsewhere(address));
}

INLINE uint64_t load_cells(const oriel_cell *cells, size_t bytes) {
    return bytes > CELL ? *(const volatile cell_pair *)cells : *(const volatile oriel_cell *)cells;
}

INLINE uint64_t key_of(const void *caller, uint64_t salt, const void *address, size_t bytes,
                       uint64_t before) {
    uintptr_t part = bytes < CELL ? (uintptr_t)address % CELL : 0;
    return ((uintptr_t)caller + (part << 48) + part) * salt + before;
}

INLINE struct transition *in_second_cache(uint64_t key) {
    return &second_cache[oriel_hash_word(key, CACHE_BITS)];
}

INLINE bool apply_cached(const struct transition *transition, uint64_t key, oriel_cell *cells,
                         size_t bytes, uint64_t before) {
    uint64_t after = __atomic_load_n(&transition->after, __ATOMIC_RELAXED);
    if (__builtin_expect((__atomic_load_n(&transition->tag, __ATOMIC_RELAXED) ^ after) != key,
                         false))
        return false;
    if (after == before) return true;
    /* Another PE may be recording an access to the cell's other bytes. */
    if (bytes < CELL) return __sync_bool_compare_and_swap(cells, before, after);
    if (bytes > CELL)
        *(volatile cell_pair *)cells = after;
    else
        *(volatile oriel_cell *)cells = after;
    return true;
}

/* Garbage collection must be told when a cell is first used. So the transition of an unused cell is
 * never copied to the first cache, and always comes here. */
static __attribute__((noinline)) void check_slowly(const void *address, const void *caller,
                                                   size_t bytes, bool writes, oriel_cell *cells) {
    bool regular = (uintptr_t)address % (bytes < CELL ? bytes : CELL) == 0;
    uint64_t salt = running_keys()->salt;
    if (regular && (!cells || !cells[0] || !cells[bytes > CELL]))
        cells = module.hooks->prepare_cells(address, &salt);
    if (cells && regular && (writes || !oriel_looks_unwritten(address))) {
        uint64_t before = load_cells(cells, bytes);
        uint64_t key = key_of(caller, salt, address, bytes, before);
        if (cells[0] && cells[bytes > CELL]) first_cache[key % CACHED] = *in_second_cache(key);
        if (apply_cached(in_second_cache(key), key, cells, bytes, before)) return;
    }
    struct oriel_memory_access access = {
        .address = address, .caller = caller, .bytes = bytes, .writes = writes};
    module.check(&access);
    if (!access.salt || !regular) return;
    uint64_t key = key_of(caller, access.salt, address, bytes, load_cells(access.before, bytes));
    uint64_t after = load_cells(access.after, bytes);
    *in_second_cache(key) = (struct transition){key ^ after, after};
}

static __attribute__((noinline)) void check_elsewhere(const void *address, const void *caller,
                                                      size_t bytes, bool writes) {
    if (holds(&module.buffers, address) || has_cells_elsewhere(address))
        check_slowly(address, caller, bytes, writes, NULL);
}

INLINE bool are_fresh(uint64_t cells, uint64_t fresh, size_t bytes) {
    const uint64_t stale_bits = (oriel_cell)-ORIEL_STATES;
    return !((cells - fresh) & (bytes > CELL ? stale_bits << 32 | stale_bits : stale_bits));
}

INLINE void check_symmetric(int segment, size_t offset, const void *address, const void *caller,
                            size_t bytes, bool writes) {
    char *first = (char *)module.cells[segment];
    if (__builtin_expect(offset % (bytes < CELL ? bytes : CELL) != 0, false)) {
        check_slowly(address, caller, bytes, writes, NULL);
        return;
    }
    oriel_cell *cells = (void *)(first + (bytes < CELL ? offset / CELL * CELL : offset));
    const struct oriel_cache_keys *keys = running_keys();
    uint64_t before = load_cells(cells, bytes);
    if (!writes && __builtin_expect(are_fresh(before, keys->fresh, bytes), true)) return;
    uint64_t key = key_of(caller, keys->salt, address, bytes, before);
    if (!apply_cached(&first_cache[key % CACHED], key, cells, bytes, before))
        check_slowly(address, caller, bytes, writes, cells);
}

INLINE void check(const void *address, const void *caller, size_t bytes, bool writes) {
    size_t offset = (uintptr_t)address - module.segments[0].start;
    if (__builtin_expect(offset < module.segments[0].bytes, true)) {
        check_symmetric(0, offset, address, caller, bytes, writes);
        return;
    }
    offset = (uintptr_t)address - module.segments[1].start;
    if (__builtin_expect(offset < module.segments[1].bytes, true))
        check_symmetric(1, offset, address, caller, bytes, writes);
    else if (__builtin_expect(module.elsewhere, false))
        check_elsewhere(address, caller, bytes, writes);
}

INLINE void check_16(const char *address, const void *caller, bool writes) {
    check(address, caller, 8, writes);
    check(address + 8, caller, 8, writes);
}

void oriel_check_range(const void *caller, const char *routine, const void *address, size_t bytes,
                       bool writes) {
    if (!bytes || !is_covered(address, bytes)) return;
    if (!routine && bytes <= SHORT_RANGE && ((uintptr_t)address | bytes) % CELL == 0) {
        for (size_t at = 0; at < bytes; at += CELL)
            check((const char *)address + at, caller, CELL, writes);
        return;
    }
    module.check(&(struct oriel_memory_access){.address = address,
                                               .caller = caller,
                                               .routine = routine,
                                               .bytes = bytes,
                                               .writes = writes});
}

#define HOOKS(prefix)                                                                              \
    void prefix##read2(void *at) { check(at, ORIEL_CALLER, 2, false); }                            \
    void prefix##read4(void *at) { check(at, ORIEL_CALLER, 4, false); }                            \
    void prefix##read8(void *at) { check(at, ORIEL_CALLER, 8, false); }                            \
    void prefix##read16(void *at) { check_16(at, ORIEL_CALLER, false); }                           \
    void prefix##write2(void *at) { check(at, ORIEL_CALLER, 2, true); }                            \
    void prefix##write4(void *at) { check(at, ORIEL_CALLER, 4, true); }                            \
    void prefix##write8(void *at) { check(at, ORIEL_CALLER, 8, true); }                            \
    void prefix##write16(void *at) { check_16(at, ORIEL_CALLER, true); }

HOOKS(__tsan_)
HOOKS(__tsan_unaligned_)

void __tsan_read1(void *at) { check(at, ORIEL_CALLER, 1, false); }
void __tsan_write1(void *at) { check(at, ORIEL_CALLER, 1, true); }
void __tsan_vptr_read(void **at) { check(at, ORIEL_CALLER, sizeof *at, false); }

void __tsan_vptr_update(void **at, void *value) {
    if (*at != value) check(at, ORIEL_CALLER, sizeof *at, true);
}

void __tsan_read_range(void *at, size_t bytes) {
    oriel_check_range(ORIEL_CALLER, NULL, at, bytes, false);
}

void __tsan_write_range(void *at, size_t bytes) {
    oriel_check_range(ORIEL_CALLER, NULL, at, bytes, true);
}

/* Each file that was compiled with --check calls it, before this file's constructor. */
void __tsan_init(void) { module.only_linked = false; }

void __tsan_func_entry(void *caller) { (void)caller; }
void __tsan_func_exit(void) {}
void __tsan_ignore_thread_begin(void) {}
void __tsan_ignore_thread_end(void) {}
