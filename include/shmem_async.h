/* AsyncSHMEM in the spellings of Grossman, Kumar, Budimlic and Sarkar, "Asynchronous Many-Task
 * Programming With OpenSHMEM". The rest of the task interface is in <shmemx.h>. */
#ifndef SHMEM_ORIEL_SHMEM_ASYNC_H
#define SHMEM_ORIEL_SHMEM_ASYNC_H

#include "shmemx.h"

#define shmem_task_nbi shmemx_task_nbi
#define shmem_parallel_for_nbi shmemx_parallel_for_nbi
#define shmem_task_scope_begin shmemx_task_scope_begin
#define shmem_task_scope_end shmemx_task_scope_end
#define shmem_task_nbi_when shmemx_task_nbi_when

#endif
