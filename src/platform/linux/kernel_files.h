/* Reads numbers from the text files of /proc and /sys. */
#ifndef ORIEL_PLATFORM_LINUX_KERNEL_FILES_H
#define ORIEL_PLATFORM_LINUX_KERNEL_FILES_H

#include <stdint.h>

/* The number that follows `label` at the start of a line of folder/name, in that base. An empty
 * label gives the file's first number. Returns `otherwise` if there is no such file or number. */
uint64_t oriel_kernel_number(const char *folder, const char *name, const char *label, int base,
                             uint64_t otherwise);

#endif
