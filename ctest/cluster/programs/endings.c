/* usage: endings exit STATUS | endings kill | endings vanish. The last PE ends while PE 0 computes
 * and the others sit in a barrier. */
#include <shmem.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    shmem_init();
    if (shmem_my_pe() == shmem_n_pes() - 1) {
        if (argc < 2 || strcmp(argv[1], "kill") == 0) raise(SIGKILL);
        if (strcmp(argv[1], "vanish") == 0) {
            usleep(300000); /* until the others have sent all that they are going to */
            _exit(1);
        }
        static char buffer[1 << 20];
        setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
        for (int line = 0; line < 5000; line++) printf("line %d\n", line);
        shmem_global_exit((int)strtol(argv[2], NULL, 10));
    }
    while (shmem_my_pe() == 0) sleep(1);
    shmem_barrier_all();
    puts("survived");
    shmem_finalize();
}
