/* Load elimination: what is known to be in fields and array elements at a point, from the loads and stores on
 * the way there. It is a short list, which forgets its oldest entries. */
#ifndef VM_COMPILER_IR_MEMORY_H
#define VM_COMPILER_IR_MEMORY_H

#include "vm/compiler/ir/graph.h"

enum { KNOWN_MEMORY_ENTRIES = 32 };

struct memory_entry {
    const struct node *access; /* the load or the store */
    struct node *value;
};

struct known_memory {
    uint32_t count;
    struct memory_entry entries[KNOWN_MEMORY_ENTRIES];
};

bool memory_is_same(const struct node *a, const struct node *b);
/* The value that a load would give, or NULL. */
struct node *memory_find(const struct known_memory *memory, const struct node *load);
/* After a load, or a store, of that value. */
void memory_note(struct known_memory *memory, const struct node *access, struct node *value);
/* After anything that may write to any field. What is final stays known. */
void memory_clobber(struct known_memory *memory);
/* Keeps what `other` knows too. */
void memory_meet(struct known_memory *memory, const struct known_memory *other);

#endif
