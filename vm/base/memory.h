/* The C heap for callers that cannot go on without it: these stop the VM rather than return NULL. */
#ifndef VM_BASE_MEMORY_H
#define VM_BASE_MEMORY_H

#include "vm/base/fatal.h"

#include <stdarg.h>
#include <stdlib.h>

void *memory_new(size_t size_bytes); /* zeroed */
void *memory_resize(void *block, size_t size_bytes);
char *text_format(const char *format, ...) PRINTF_LIKE(1); /* for free() */
char *text_format_v(const char *format, va_list arguments);

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* The launcher has `malloc` keep this much room at the top of each arena (M_TOP_PAD). */
enum { MALLOC_ROOM_BYTES = 12 << 20 };

/* Only under that launcher, for a thread that is about to fill the room: asks for huge pages there, which saves a fault
 * for each small page. */
void memory_advise_huge_pages(void);

static inline void memory_free_scoped(void *variable) {
    free(*(void **)variable);
}
#define SCOPED_FREE __attribute__((cleanup(memory_free_scoped)))

#endif
