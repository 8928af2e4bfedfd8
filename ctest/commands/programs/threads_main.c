/* Knows nothing of OpenSHMEM: threads_library.c does. */
#include <stdio.h>

int count_threads_of_job(int threads_per_pe);

int main(void) {
    printf("%d threads\n", count_threads_of_job(3));
    return 0;
}
