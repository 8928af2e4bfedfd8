/* The trees of Olivier et al., "UTS: An Unbalanced Tree Search Benchmark". A node's state is a hash
 * of its parent's, and decides how many children it has. */
#ifndef UTS_TREE_H
#define UTS_TREE_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_CHILDREN = 100 }; /* of any node but the root */

typedef struct {
    uint32_t state[5];
    int depth, children;
} node;

typedef struct {
    _Alignas(64) long nodes;
    long leaves, depth;
} tally;

typedef struct {
    const char *name;
    enum { BINOMIAL, GEOMETRIC } kind;
    int seed;
    double branching; /* binomial: of the root; geometric: the mean, above `max_depth` */
    int max_depth;
    double chance; /* binomial: that a node has `litter` children rather than none */
    int litter;
    long nodes, leaves, depth; /* as published; leaves is 0 if unknown */
} tree;

typedef struct {
    _Alignas(64) node *nodes;
    size_t count, capacity;
} node_stack;

void tree_choose(const tree *chosen);

/* Counts the root and its children, and pushes those that have children. */
void tree_plant(node_stack *stack, tally *counts);

/* Counts the node's children. Stores those that have children in `inner`, and returns how many. */
int tree_expand(const node *parent, node *inner, tally *counts);

void tally_add(tally *sum, const tally *part);

void *allocate(void *old, size_t bytes);
void stack_reserve(node_stack *stack, size_t more);
void stack_push(node_stack *stack, const node *nodes, size_t count);

/* The oldest nodes are the nearest to the root, and so the best to give away. */
void stack_drop_oldest(node_stack *stack, size_t count);

/* Replaces the newest node with those of its children that have children. */
static inline void stack_expand_newest(node_stack *stack, tally *counts) {
    if (stack->capacity - stack->count < MAX_CHILDREN) stack_reserve(stack, MAX_CHILDREN);
    node parent = stack->nodes[--stack->count];
    stack->count += tree_expand(&parent, stack->nodes + stack->count, counts);
}

#endif
