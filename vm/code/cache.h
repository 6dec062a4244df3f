/* The code cache: the memory that compiled code runs in. It is mapped twice, executable at one address and writable at
 * another, so that no page is both at one address. */
#ifndef VM_CODE_CACHE_H
#define VM_CODE_CACHE_H

#include "vm/code/code.h"

/* Code is placed in whole segments. */
enum { CODE_SEGMENT_SHIFT = 6, CODE_SEGMENT_BYTES = 1 << CODE_SEGMENT_SHIFT };

struct code_cache {
    const char *base;
    size_t size_bytes; /* 0 until it is reserved; stored with release */
    /* For each segment, the code that it belongs to. Written before that code can run. */
    const struct code **owners;
};

extern struct code_cache code_cache __attribute__((visibility("hidden")));

static inline bool code_cache_contains(const char *pc) {
    size_t size_bytes = __atomic_load_n(&code_cache.size_bytes, __ATOMIC_ACQUIRE);
    return size_bytes != 0 && (size_t)(pc - code_cache.base) < size_bytes;
}

static inline const struct code *code_cache_find(const char *pc) {
    return code_cache.owners[(pc - code_cache.base) >> CODE_SEGMENT_SHIFT];
}

/* Maps the cache within reach of a 32-bit displacement from all of this library. Returns 0 or an error number. */
int code_cache_reserve(size_t size_bytes);

/* These are thread-safe. `code_cache_allocate` returns NULL if there is no room. */
const char *code_cache_allocate(const struct code *owner, size_t size_bytes);
void code_cache_free(const char *start, size_t size_bytes);
void code_cache_write(const char *address, const void *bytes, size_t size_bytes);
size_t code_cache_used_bytes(void);

#endif
