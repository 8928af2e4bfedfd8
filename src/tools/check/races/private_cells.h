/* The private memory that has cells, so that races between threads show there. It is the stack that
 * the first thread shares with others, and some buffers from malloc that calls have used. */
#ifndef ORIEL_TOOLS_CHECK_RACES_PRIVATE_CELLS_H
#define ORIEL_TOOLS_CHECK_RACES_PRIVATE_CELLS_H

#include <stdbool.h>
#include <stddef.h>

/* On the thread whose stack may get cells. */
void oriel_private_cells_start(void);

/* As in struct oriel_thread_hooks. */
const void *oriel_share_stack(const void *frame);

/* A call of a PE with threads uses that buffer. It gets cells if there is room. Loads and stores
 * are checked only in the last source and the last destination, since each range slows them all. */
void oriel_private_cells_watch(const void *start, size_t bytes, bool is_destination);

/* The block is being freed. Its next user need not be ordered after this one. */
void oriel_private_cells_forget(const void *block, size_t bytes);

/* Finds the address's offset in ORIEL_PRIVATE. Returns the bytes that have cells from there on. */
size_t oriel_private_cells_locate(const void *address, size_t *offset);

/* Names the memory at that offset, for a report. The caller frees the text. */
char *oriel_private_cells_name(size_t offset);

#endif
