/* The heap's address range and its pages, and the collector's side tables. */
#ifndef VM_HEAP_RESERVATION_H
#define VM_HEAP_RESERVATION_H

#include <stdbool.h>
#include <stddef.h>

/* Settles the sizes in `heap_options`, and returns the base of a range that can hold the larger, with the spare
 * addresses if they are wanted and can be had. */
char *reservation_make(bool wants_spare_addresses, size_t *reserved_bytes);
bool reservation_commit(void *start, size_t size_bytes);
void reservation_uncommit(void *start, size_t size_bytes);
void reservation_release(void *start, size_t size_bytes);
void reservation_prefault(void *start, size_t size_bytes);
/* Huge pages would add megabytes to a small program's resident size, so they wait until this is first called. */
void reservation_note_busy(void);

void *pages_new(size_t size_bytes); /* zeroed, backed on first touch, for munmap; never NULL */
void *side_table_new(size_t size_bytes);
void side_table_free(void *table, size_t size_bytes);
size_t side_table_total_bytes(void);

#endif
