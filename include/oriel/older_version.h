/* With -DSHMEMX_MINOR_VERSION=4 or 5, the headers declare only what that version of OpenSHMEM has,
 * so that a program may use the later names itself. Include <shmem.h>, not this file. */
#if SHMEMX_MINOR_VERSION < 4 || SHMEMX_MINOR_VERSION > SHMEM_MINOR_VERSION
#error "SHMEMX_MINOR_VERSION takes 4, 5 or 6, for OpenSHMEM 1.4, 1.5 or 1.6"
#endif

#undef SHMEM_MINOR_VERSION
#define SHMEM_MINOR_VERSION SHMEMX_MINOR_VERSION
