/* The four versions. Each searches below the nodes on the stack, and below those that other PEs
 * give it, and adds what it finds to `counts`. */
#ifndef UTS_SEARCH_H
#define UTS_SEARCH_H

#include "balance.h"

enum { NODES_BETWEEN_POLLS = 32 };

typedef void search_fn(node_stack *stack, int threads, tally *counts);

search_fn search_flat, search_with_openmp, search_with_openmp_tasks, search_with_async;

#endif
