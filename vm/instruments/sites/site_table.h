/* Allocation sites: the line of the program that allocates, and the class that it allocates. The caller does the
 * locking. */
#ifndef VM_INSTRUMENTS_SITES_SITE_TABLE_H
#define VM_INSTRUMENTS_SITES_SITE_TABLE_H

#include "vm/base/vector.h"
#include "vm/thread/thread.h"

/* One object whose life is followed. Its indices count the checks of lifetimes.h. */
struct lifetime_sample {
    uint64_t birth_bytes;  /* what the program had allocated, with this object */
    uint64_t weight_bytes; /* the bytes of its site that it stands for */
    uint32_t first_check;  /* the first one after its birth */
    uint32_t dead_check;   /* the first that found it unreachable, or NOT_DEAD */
};

#define NOT_DEAD UINT32_MAX

/* Never freed. It holds no pointer to a class, so it outlives unloading. */
struct allocation_site {
    char *line; /* as in a stack trace; empty where the VM allocates with no Java frame */
    char *via;  /* the frame in the JDK that allocates on that line's behalf, or empty */
    char *class_name;
    uint64_t object_count, size_bytes;
    VECTOR(struct lifetime_sample) samples;
};

void site_table_start(void);
/* For an object that the calling thread has just allocated. */
struct allocation_site *site_table_find(const struct thread *thread, const struct object *object);
/* In the order of their first allocations. */
struct allocation_site *const *site_table_all(size_t *count);

#endif
