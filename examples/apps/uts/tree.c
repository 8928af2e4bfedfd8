#include "tree.h"

/* OpenSSL 3 deprecates SHA1_Transform, but its newer calls cost more than the hash itself. */
#define OPENSSL_API_COMPAT 0x10100000L

#include <arpa/inet.h>
#include <math.h>
#include <openssl/sha.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static tree shape;
static double log_of_growth; /* ln(1 - p) of the geometric distribution */
static SHA_CTX fresh_hash;

void tree_choose(const tree *chosen) {
    shape = *chosen;
    log_of_growth = log(1.0 - 1.0 / (1.0 + shape.branching));
    SHA1_Init(&fresh_hash);
}

/* Hashes big-endian words, which with SHA-1's padding must fit one block. */
static inline void hash(const uint32_t *words, int count, uint32_t digest[5]) {
    uint32_t block[16] = {0};
    for (int i = 0; i < count; i++) block[i] = htonl(words[i]);
    block[count] = htonl(0x80000000);
    block[15] = htonl(32 * count);
    SHA_CTX sha;
    memcpy(&sha, &fresh_hash, offsetof(SHA_CTX, Nl));
    SHA1_Transform(&sha, (const unsigned char *)block);
    memcpy(digest, &sha, offsetof(SHA_CTX, Nl));
}

static inline int count_children(const node *of) {
    double u = (double)(of->state[4] & 0x7fffffff) / 2147483648.0;
    if (shape.kind == BINOMIAL) return u < shape.chance ? shape.litter : 0;
    if (of->depth >= shape.max_depth) return 0;
    int children = (int)floor(log(1.0 - u) / log_of_growth);
    return children < MAX_CHILDREN ? children : MAX_CHILDREN;
}

int tree_expand(const node *parent, node *inner, tally *counts) {
    uint32_t message[6];
    memcpy(message, parent->state, sizeof parent->state);
    int kept = 0;
    for (int i = 0; i < parent->children; i++) {
        node *child = &inner[kept];
        message[5] = i;
        hash(message, 6, child->state);
        child->depth = parent->depth + 1;
        child->children = count_children(child);
        kept += child->children > 0;
    }
    counts->nodes += parent->children;
    counts->leaves += parent->children - kept;
    if (counts->depth <= parent->depth) counts->depth = parent->depth + 1;
    return kept;
}

void tree_plant(node_stack *stack, tally *counts) {
    node root = {.depth = 0};
    hash((uint32_t[]){0, 0, 0, 0, shape.seed}, 5, root.state);
    root.children = shape.kind == BINOMIAL ? (int)shape.branching : count_children(&root);
    counts->nodes++;
    stack_reserve(stack, root.children);
    stack->count += tree_expand(&root, stack->nodes + stack->count, counts);
}

void tally_add(tally *sum, const tally *part) {
    sum->nodes += part->nodes;
    sum->leaves += part->leaves;
    if (sum->depth < part->depth) sum->depth = part->depth;
}

void *allocate(void *old, size_t bytes) {
    void *block = realloc(old, bytes);
    if (block) return block;
    fprintf(stderr, "PE %d: out of memory\n", shmem_my_pe());
    shmem_global_exit(1);
}

void stack_reserve(node_stack *stack, size_t more) {
    if (stack->nodes && stack->count + more <= stack->capacity) return;
    stack->capacity = 2 * (stack->count + more) + MAX_CHILDREN;
    stack->nodes = allocate(stack->nodes, stack->capacity * sizeof(node));
}

void stack_push(node_stack *stack, const node *nodes, size_t count) {
    if (!count) return;
    stack_reserve(stack, count);
    memcpy(stack->nodes + stack->count, nodes, count * sizeof(node));
    stack->count += count;
}

void stack_drop_oldest(node_stack *stack, size_t count) {
    stack->count -= count;
    memmove(stack->nodes, stack->nodes + count, stack->count * sizeof(node));
}
