/* Root tables: slots outside the heap that the collector reads and updates. Thread-safe, with no safepoint.
 * A young collection looks only at the parts that have changed or still point at young objects. */
#ifndef VM_HEAP_ROOTS_H
#define VM_HEAP_ROOTS_H

#include <midden/mutator.h>

enum root_kind {
    ROOT_STRONG,
    ROOT_WEAK,  /* becomes 0 when its object dies, after finalization could have revived it */
    ROOT_CLASS, /* an unloadable class's holder: weak to a trace that unloads classes, else strong */
    /* A weak root that never asks whether its object is mature, so the collector treats the object like any other. The
     * owner clears it when the collector reports the object as freed between pauses (midden/step.h). */
    ROOT_WATCHED,
};

/* The slot keeps its address until freed. Read it with `root_load`, or `weak_root_get` if it is weak; write it only
 * through `root_set`. */
narrow_ref *root_new(enum root_kind kind, const struct object *object);
void root_set(narrow_ref *slot, const struct object *object);
void root_free(narrow_ref *slot);
struct object *weak_root_get(struct mutator *mutator, const narrow_ref *slot);

/* Whoever keeps a table of weak roots may ask to be told, in the pause, after a trace of the whole heap has cleared
 * them. The collector may not have moved objects yet: `swept` reads slots and frees native memory, and no more. It
 * takes no lock that is held across a safepoint. `unload` follows if the trace has cleared the dead ROOT_CLASS slots,
 * on the same terms. It may run after the pause, beside the program, but before any thread next stops the world. */
struct root_provider {
    void (*swept)(bool unloads_classes); /* either may be NULL */
    void (*unload)(void);
    struct root_provider *next;
};

void root_provider_register(struct root_provider *provider);

#endif
