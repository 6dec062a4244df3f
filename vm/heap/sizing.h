/* How large the heap is to be, from the flags and the machine. */
#ifndef VM_HEAP_SIZING_H
#define VM_HEAP_SIZING_H

#include <stddef.h>

/* A reference is an address divided by 8. */
#define ADDRESSABLE_BYTES ((size_t)32 << 30)

struct heap_sizes {
    size_t initial_bytes, max_bytes;
    size_t least_bytes; /* a maximum that the user did not ask for may shrink to this, to fit the address space */
};

/* Refuses sizes that are wrong. The initial size may be above a maximum that the user left open. */
struct heap_sizes sizing_choose(void);

/* The most addresses that the heap should take unless -Xmx asks for more. */
size_t sizing_address_space_share_bytes(void);

#endif
