/* The C heap, with exhaustion reported once. */
#include "vm/base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static void *checked(void *block, size_t size_bytes) {
    if (block == NULL && size_bytes != 0)
        refuse("the system has no memory left for %zu bytes of the VM's own data", size_bytes);
    return block;
}

void *memory_new(size_t size_bytes) {
    return checked(calloc(1, size_bytes), size_bytes);
}

void *memory_resize(void *block, size_t size_bytes) {
    return checked(realloc(block, size_bytes), size_bytes);
}

/* A block too large for any hole of a new arena shows where its top is. */
void memory_advise_huge_pages(void) {
    SCOPED_FREE char *top = checked(malloc(64 << 10), 1);
    char *page = top - (uintptr_t)top % (size_t)getpagesize();
    madvise(page, MALLOC_ROOM_BYTES, MADV_HUGEPAGE);
    /* The first huge page is partly in use, so its small pages are fetched together. */
    madvise(page, HUGE_PAGE_BYTES - (uintptr_t)page % HUGE_PAGE_BYTES, MADV_POPULATE_WRITE);
}

char *text_format_v(const char *format, va_list arguments) {
    char *text;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text, 1);
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_v(format, arguments);
    va_end(arguments);
    return text;
}
