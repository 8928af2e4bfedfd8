/* The typed routines' tests. typed_calls.py writes the table of routines; a model for each family
 * makes the arguments and works out the results from the operation's name and the element type. */
#ifndef ORIEL_TEST_TYPED_H
#define ORIEL_TEST_TYPED_H

#include <shmem.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum kind { BYTES, SIGNED, UNSIGNED, REAL, COMPLEX };

struct type {
    size_t size;
    enum kind kind;
};

/* Room for an element of any type. */
typedef union {
    long double aligned;
    char bytes[16];
} element;

struct call {
    shmem_ctx_t ctx;
    shmem_team_t team;
    void *to, *from, *value, *cond, *fetched, *work;
    size_t count, blocks, *indices, returned;
    ptrdiff_t to_stride, from_stride;
    uint64_t *signal_word, signal;
    int pe, signal_op, cmp, *status, start, log_stride, size;
    long *sync;
};

enum { MAX_PES = 8, ELEMENTS = 8 * MAX_PES };

/* Symmetric memory that one trial has to itself. */
struct space {
    element dest[ELEMENTS], source[ELEMENTS], work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];
    long sync[SHMEM_SYNC_SIZE];
    uint64_t signal;
};

/* One routine in one round. Before `act`, dest and source hold samples. */
struct trial {
    const struct routine *routine;
    struct type type;
    uint64_t seed; /* the same on every PE */
    int round;
    void *dest, *source;
    struct space *space;
    struct call call; /* with ctx, team and pe filled in; pe names the PE to the right */
};

/* All trials act, and after a barrier all verify, so that a round has few barriers. */
struct model {
    void (*act)(struct trial *trial);
    void (*verify)(struct trial *trial);
};

struct routine {
    const char *name, *operation;
    void (*invoke)(struct call *call);
    const struct model *model;
    struct type type;
    bool takes_context;
};

extern const struct routine routines[];
extern const int routine_count;
extern const struct model transfer_model, atomic_model, condition_model, collective_model;
extern int me, npes, left, right;

enum role { DEST, SOURCE, OPERAND };

bool does(const struct trial *trial, const char *part_of_operation);
void *at(const struct trial *trial, void *array, size_t index);

/* A value from the type's whole range, which any PE can work out. */
element sample(const struct trial *trial, int pe, enum role role, size_t index);
element load(struct type type, const void *from);
void store(struct type type, void *to, element value);

/* Integers wrap, and are sign-extended if their type is signed. */
element of_integer(struct type type, uint64_t value);
uint64_t to_integer(struct type type, element value);
element of_real(struct type type, long double real, long double imaginary);

/* -1, 0 or 1 */
int compare(struct type type, element a, element b);

/* Applies the one of and, or, xor, max, min, prod and sum (or add) that the trial's name has. */
element combine(const struct trial *trial, element a, element b);

void expect_element(const struct trial *trial, const char *what, void *array, size_t index,
                    element expected);
void expect_that(const struct trial *trial, bool holds, const char *what);

#ifdef __cplusplus
}
#endif
#endif
