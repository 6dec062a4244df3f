/* What classes take outside the heap: their metadata, and their rows in `class_table` and `layout_table`. */
#ifndef VM_MODEL_METASPACE_H
#define VM_MODEL_METASPACE_H

#include "vm/model/class.h"

struct metaspace_usage {
    size_t used_bytes; /* what classes take as they are defined; code is left out */
    /* What counts against -XX:MaxMetaspaceSize. Users bring their limits from HotSpot, so a class is charged no more
     * than it would take there, and the boot loader's classes, most of which HotSpot maps from an archive, are free. */
    size_t charged_bytes;
    size_t unloadable_bytes; /* all that unloadable classes take, their translated code included */
    uint32_t free_index_count;
};

struct metaspace_usage metaspace_usage(void);
/* Starts and stops counting the class's record and file. In between, its arena grows by class_metadata_new alone. */
void metaspace_add(struct class *class);
void metaspace_remove(const struct class *class);

/* The layout row is zeroed. An index that has served a mirror only ever serves mirrors, so an inline cache that has
 * learnt that it means java.lang.Class stays right. */
uint32_t class_index_new(struct class *class, bool is_for_mirror);
/* With the world stopped. Dead objects may still name a retired index, so its size and masks stay readable until the
 * next trace that unloads classes, which calls `class_indices_recycle` before it retires any. */
void class_index_retire(uint32_t index, bool is_for_mirror);
void class_indices_recycle(void);

#endif
