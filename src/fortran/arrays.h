/* The local array of a non-blocking call comes as a descriptor. Given only an address, the
 * compiler would copy a section with gaps, and free the copy while the transfer still uses it. */
#ifndef ORIEL_FORTRAN_ARRAYS_H
#define ORIEL_FORTRAN_ARRAYS_H

#include <stdbool.h>
#include <stddef.h>

/* Fortran's CFI_cdesc_t, as both gfortran and flang lay it out. Their ISO_Fortran_binding.h
 * belongs to the user's compiler, which is not known when Oriel is built. */
struct oriel_fortran_array {
    void *start;
    size_t element_bytes;
    int version;
    unsigned char rank, type_and_attributes[3];
    struct {
        ptrdiff_t lower_bound, extent, stride_bytes;
    } dimensions[];
};

__attribute__((noreturn, cold)) void oriel_fortran_refuse(const struct oriel_fortran_array *array,
                                                          const char *argument, const char *routine,
                                                          const void *caller);

/* gfortran's version is 1, and flang's is a date. gfortran 8 passes another structure. */
static inline bool oriel_fortran_knows_layout(const struct oriel_fortran_array *array) {
    return (array->version == 1 || array->version >= 20180515) &&
           (ptrdiff_t)array->element_bytes > 0;
}

static inline bool oriel_fortran_has_gaps(const struct oriel_fortran_array *array) {
    bool gaps = false;
    ptrdiff_t bytes = (ptrdiff_t)array->element_bytes;
    for (int i = 0; i < array->rank; i++) {
        ptrdiff_t extent = array->dimensions[i].extent; /* gfortran 11 gives -1 for an empty one */
        gaps |= extent > 1 && array->dimensions[i].stride_bytes != bytes;
        bytes *= extent;
    }
    return gaps && bytes;
}

/* Ends the job unless the array is contiguous. */
static inline void *oriel_fortran_start_of(const struct oriel_fortran_array *array,
                                           const char *argument, const char *routine,
                                           const void *caller) {
    if (!oriel_fortran_knows_layout(array) || oriel_fortran_has_gaps(array))
        oriel_fortran_refuse(array, argument, routine, caller);
    return array->start;
}

#endif
