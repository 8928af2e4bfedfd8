/* One thread in each PE. */
#include "search.h"

void search_flat(node_stack *stack, int threads, tally *counts) {
    (void)threads;
    do {
        for (unsigned done = 1; stack->count; done++) {
            stack_expand_newest(stack, counts);
            if (done % NODES_BETWEEN_POLLS == 0) balance_serve(stack);
        }
    } while (balance_refill(stack));
}
