/* The four versions. Each searches below the nodes on the stack, and below those that other PEs
 * give it, and adds what it finds to `counts`. */
#ifndef UTS_SEARCH_H
#define UTS_SEARCH_H

#include "balance.h"

enum { NODES_BETWEEN_POLLS = 32 };

/* In the versions with tasks, a task expands a node and makes a task of each child that has
 * children, except for the last, which it goes on with itself, for up to this many nodes. */
enum { NODES_PER_TASK = 16 };

typedef void search_fn(node_stack *stack, int threads, tally *counts);

search_fn search_flat, search_with_openmp, search_with_openmp_tasks, search_with_async;

#endif
