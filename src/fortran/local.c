/* The routines that involve no other PE and have no twin in C to forward to. */
#include "fortran/binding.h"

#include <string.h>

/* The compiler adds the string's length as a last argument. */
ORIEL_FORTRAN void shmem_info_get_name_(char *name, size_t length) {
    size_t used = sizeof SHMEM_VENDOR_STRING - 1;
    memset(name, ' ', length);
    memcpy(name, SHMEM_VENDOR_STRING, used < length ? used : length);
}

/* The standard lets these do nothing where caches are coherent. */
ORIEL_FORTRAN void shmem_clear_cache_inv_(void) {}
ORIEL_FORTRAN void shmem_set_cache_inv_(void) {}
ORIEL_FORTRAN void shmem_udcflush_(void) {}
ORIEL_FORTRAN void shmem_set_cache_line_inv_(void *dest) { (void)dest; }
ORIEL_FORTRAN void shmem_udcflush_line_(void *dest) { (void)dest; }
