/* The routines that take a string, and those that have no twin in C to forward to. */
#include "fortran/binding.h"

#include <stdlib.h>
#include <string.h>

/* The compiler adds the string's length as a last argument. */
ORIEL_FORTRAN void shmem_info_get_name_(char *name, size_t length) {
    size_t used = sizeof SHMEM_VENDOR_STRING - 1;
    memset(name, ' ', length);
    memcpy(name, SHMEM_VENDOR_STRING, used < length ? used : length);
}

/* Fortran pads a string with blanks, and does not end it with a null byte. */
ORIEL_FORTRAN void shmemx_region_begin_(const char *name, size_t length) {
    while (length && name[length - 1] == ' ') length--;
    char *trimmed = strndup(name, length);
    oriel_forward_begin(__builtin_return_address(0));
    shmemx_region_begin(trimmed);
    oriel_forward_end();
    free(trimmed);
}

/* The standard lets these do nothing where caches are coherent. */
ORIEL_FORTRAN void shmem_clear_cache_inv_(void) {}
ORIEL_FORTRAN void shmem_set_cache_inv_(void) {}
ORIEL_FORTRAN void shmem_udcflush_(void) {}
ORIEL_FORTRAN void shmem_clear_cache_line_inv_(void *dest) { (void)dest; }
ORIEL_FORTRAN void shmem_set_cache_line_inv_(void *dest) { (void)dest; }
ORIEL_FORTRAN void shmem_udcflush_line_(void *dest) { (void)dest; }
