/* The deprecated location of <shmem_async.h>. */
#include "../shmem_async.h"
