// Lesson 7. A team is a subset of the PEs, with numbers and collectives of its own.
#include <shmem.h>
#include <stdio.h>

enum { COLUMNS = 2 };

static int mine, row_sum, column_sum;

int main(void) {
    shmem_init();
    mine = shmem_my_pe();

    // Lay the PEs out in a grid. Each gets the team of its own row, and that of its own column.
    shmem_team_t row, column;
    if (shmem_team_split_2d(SHMEM_TEAM_WORLD, COLUMNS, NULL, 0, &row, NULL, 0, &column) != 0)
        shmem_global_exit(1);

    shmem_int_sum_reduce(row, &row_sum, &mine, 1);
    shmem_int_sum_reduce(column, &column_sum, &mine, 1);
    printf("PE %d: row %d has the sum %d, column %d has the sum %d\n", mine,
           shmem_team_my_pe(column), row_sum, shmem_team_my_pe(row), column_sum);

    shmem_team_destroy(row);
    shmem_team_destroy(column);
    shmem_finalize();
    return 0;
}
