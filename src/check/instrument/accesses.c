/* The calls that -fsanitize=thread puts before each load and store. Most of them repeat a change
 * of state that the checker has already approved, and take no lock. */
#include "check/instrument/accesses.h"

#include "runtime/services.h"

#define INLINE static inline __attribute__((always_inline))

enum { MEMO_BITS = 10, MEMOS = 1 << MEMO_BITS, CELL = sizeof(oriel_cell), SHORT_RANGE = 64 };

/* Threads share memos without a lock. `proof` is key ^ after, so a torn one matches no key. */
struct memo {
    uint64_t proof, after;
};

typedef uint64_t cell_pair __attribute__((may_alias, aligned(CELL)));

static struct oriel_watch watch;
static struct memo first_memos[MEMOS], second_memos[MEMOS];

__attribute__((constructor(101))) static void enrol(void) {
    shmemx_oriel_services(ORIEL_VERSION)->watch(&watch, true);
}

__attribute__((destructor(101))) static void withdraw(void) {
    shmemx_oriel_services(ORIEL_VERSION)->watch(&watch, false);
}

INLINE bool meets(const struct oriel_span *span, const void *address, size_t bytes) {
    return span->bytes && (uintptr_t)address + bytes - 1 - span->start < span->bytes + bytes - 1;
}

INLINE bool holds(const struct oriel_span *span, const void *address) {
    return (uintptr_t)address - span->start < span->bytes;
}

static bool watched(const void *address, size_t bytes) {
    return holds(&watch.segments[0], address) || holds(&watch.segments[1], address) ||
           meets(&watch.buffers, address, bytes) || holds(&watch.mates, address);
}

INLINE uint64_t load_cells(const oriel_cell *cells, size_t bytes) {
    return bytes > CELL ? *(const volatile cell_pair *)cells : *(const volatile oriel_cell *)cells;
}

INLINE uint64_t key_of(const void *caller, uint64_t salt, const void *address, size_t bytes,
                       uint64_t before) {
    uintptr_t part = bytes < CELL ? (uintptr_t)address % CELL : 0;
    return ((uintptr_t)caller + (part << 48) + part) * salt + before;
}

INLINE struct memo *second_memo(uint64_t key) {
    return &second_memos[key * 0x9e3779b97f4a7c15U >> (64 - MEMO_BITS)];
}

INLINE bool follow(const struct memo *memo, uint64_t key, oriel_cell *cells, size_t bytes,
                   uint64_t before) {
    uint64_t after = __atomic_load_n(&memo->after, __ATOMIC_RELAXED);
    if (__builtin_expect((__atomic_load_n(&memo->proof, __ATOMIC_RELAXED) ^ after) != key, false))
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

static __attribute__((noinline)) void ask(const void *address, const void *caller, size_t bytes,
                                          bool writes, oriel_cell *cells) {
    bool regular = (uintptr_t)address % (bytes < CELL ? bytes : CELL) == 0;
    if (cells && regular) {
        uint64_t before = load_cells(cells, bytes);
        uint64_t key = key_of(caller, watch.salt, address, bytes, before);
        first_memos[key % MEMOS] = *second_memo(key);
        if (follow(second_memo(key), key, cells, bytes, before)) return;
    }
    struct oriel_access_note note = {
        .address = address, .caller = caller, .bytes = bytes, .writes = writes};
    watch.notice(&note);
    if (!note.salt || !regular) return;
    uint64_t key = key_of(caller, note.salt, address, bytes, load_cells(note.before, bytes));
    uint64_t after = load_cells(note.after, bytes);
    first_memos[key % MEMOS] = *second_memo(key) = (struct memo){key ^ after, after};
}

static __attribute__((noinline)) void ask_elsewhere(const void *address, const void *caller,
                                                    size_t bytes, bool writes) {
    oriel_cell *cells = holds(&watch.mates, address) ? watch.cells_of(address) : NULL;
    if (cells || holds(&watch.buffers, address)) ask(address, caller, bytes, writes, cells);
}

INLINE void note_symmetric(int segment, size_t offset, const void *address, const void *caller,
                           size_t bytes, bool writes) {
    char *first = (char *)watch.cells[segment];
    if (__builtin_expect(offset % (bytes < CELL ? bytes : CELL) != 0, false)) {
        ask(address, caller, bytes, writes, NULL);
        return;
    }
    oriel_cell *cells = (void *)(first + (bytes < CELL ? offset / CELL * CELL : offset));
    if (!writes &&
        __builtin_expect(cells[0] >= watch.fresh && cells[bytes > CELL] >= watch.fresh, true))
        return;
    uint64_t before = load_cells(cells, bytes);
    uint64_t key = key_of(caller, watch.salt, address, bytes, before);
    if (!follow(&first_memos[key % MEMOS], key, cells, bytes, before))
        ask(address, caller, bytes, writes, cells);
}

INLINE void note(const void *address, const void *caller, size_t bytes, bool writes) {
    size_t offset = (uintptr_t)address - watch.segments[0].start;
    if (__builtin_expect(offset < watch.segments[0].bytes, true)) {
        note_symmetric(0, offset, address, caller, bytes, writes);
        return;
    }
    offset = (uintptr_t)address - watch.segments[1].start;
    if (__builtin_expect(offset < watch.segments[1].bytes, true))
        note_symmetric(1, offset, address, caller, bytes, writes);
    else if (__builtin_expect(watch.elsewhere, false))
        ask_elsewhere(address, caller, bytes, writes);
}

INLINE void note_16(const char *address, const void *caller, bool writes) {
    note(address, caller, 8, writes);
    note(address + 8, caller, 8, writes);
}

void oriel_note_range(const void *caller, const char *routine, const void *address, size_t bytes,
                      bool writes) {
    if (!bytes || !watched(address, bytes)) return;
    if (!routine && bytes <= SHORT_RANGE && ((uintptr_t)address | bytes) % CELL == 0) {
        for (size_t at = 0; at < bytes; at += CELL)
            note((const char *)address + at, caller, CELL, writes);
        return;
    }
    watch.notice(&(struct oriel_access_note){.address = address,
                                             .caller = caller,
                                             .routine = routine,
                                             .bytes = bytes,
                                             .writes = writes});
}

void oriel_note_atomic(const void *caller, const volatile void *address, size_t bytes,
                       bool writes) {
    if (!watched((const void *)address, bytes)) return;
    watch.notice(&(struct oriel_access_note){.address = (const void *)address,
                                             .caller = caller,
                                             .bytes = bytes,
                                             .writes = writes,
                                             .atomic = true});
}

#define HOOKS(prefix)                                                                              \
    void prefix##read2(void *at) { note(at, ORIEL_CALLER, 2, false); }                             \
    void prefix##read4(void *at) { note(at, ORIEL_CALLER, 4, false); }                             \
    void prefix##read8(void *at) { note(at, ORIEL_CALLER, 8, false); }                             \
    void prefix##read16(void *at) { note_16(at, ORIEL_CALLER, false); }                            \
    void prefix##write2(void *at) { note(at, ORIEL_CALLER, 2, true); }                             \
    void prefix##write4(void *at) { note(at, ORIEL_CALLER, 4, true); }                             \
    void prefix##write8(void *at) { note(at, ORIEL_CALLER, 8, true); }                             \
    void prefix##write16(void *at) { note_16(at, ORIEL_CALLER, true); }

HOOKS(__tsan_)
HOOKS(__tsan_unaligned_)

void __tsan_read1(void *at) { note(at, ORIEL_CALLER, 1, false); }
void __tsan_write1(void *at) { note(at, ORIEL_CALLER, 1, true); }
void __tsan_vptr_read(void **at) { note(at, ORIEL_CALLER, sizeof *at, false); }

void __tsan_vptr_update(void **at, void *value) {
    if (*at != value) note(at, ORIEL_CALLER, sizeof *at, true);
}

void __tsan_read_range(void *at, size_t bytes) {
    oriel_note_range(ORIEL_CALLER, NULL, at, bytes, false);
}

void __tsan_write_range(void *at, size_t bytes) {
    oriel_note_range(ORIEL_CALLER, NULL, at, bytes, true);
}

void __tsan_init(void) {}
void __tsan_func_entry(void *caller) { (void)caller; }
void __tsan_func_exit(void) {}
void __tsan_ignore_thread_begin(void) {}
void __tsan_ignore_thread_end(void) {}
