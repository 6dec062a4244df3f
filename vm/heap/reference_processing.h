/* java.lang.ref, from the pause's side. */
#ifndef VM_HEAP_REFERENCE_PROCESSING_H
#define VM_HEAP_REFERENCE_PROCESSING_H

#include <midden/host.h>

/* With the world stopped, or concurrently. The first is `host.process_references`. */
void references_process(const struct liveness *liveness);
void references_visit_pending(root_visitor *visit, void *context);

/* With the world stopped. */
void references_unload_classes(const struct liveness *liveness); /* `host.unload_classes` */
void references_clear_all_soft(bool clear_all);
/* At the end of a pause: advances the soft references' clock, and lets them live longer the emptier the heap is. */
void references_note_usage(size_t used_bytes);

/* From a working background thread too. */
bool reference_is_recently_used(struct object *reference);

/* After the world resumes: wakes the handler thread if it has work. */
void references_announce_pending(void);

#endif
