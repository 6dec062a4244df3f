/* The heap as the layers above see it: choosing the collector, allocating and collecting. Nothing here throws. */
#ifndef VM_HEAP_HEAP_H
#define VM_HEAP_HEAP_H

#include "vm/thread/thread.h"

#include <midden/collector.h>

/* VerifyGC, GCStress, MaxHeapSize (-Xmx), InitialHeapSize (-Xms), and the like. */
extern const struct flag heap_flags[];

/* Start-up, in this order; each refuses what is wrong. `heap_load_collector` takes a name in any letter case, or a
 * path, and registers the module's flags; it returns NULL only if the module needs more static TLS than is left. */
const struct collector *heap_load_collector(const char *name_or_path, const char *collector_folder);
void heap_print_collectors(const char *collector_folder); /* -XX:GC=help */
void heap_print_collector(const struct collector *module);
/* For a refusal, as it loads every module: "appel, cms" for free(), or NULL if none has the flag. */
char *heap_collectors_with_flag(const char *name, const char *collector_folder, bool *needs_more_tls);
void heap_initialize(void);

const struct collector *heap_collector(void);
/* A manager is a kind of pause that has a GarbageCollectorMXBean of its own. There is always at least one. */
unsigned heap_manager_count(void);

/* On the thread itself: just after thread_attach, and just before thread_detach. */
void heap_attach(struct thread *self);
void heap_detach(struct thread *self);

/* False when every allocation must go through `heap_allocate`, as under -XX:GCStress or when an observer
 * watches allocation. Fixed before any Java runs. */
extern bool heap_allocates_inline;

/* A zeroed object of the layout's size with its header written; `length` is ignored unless it is an array. Collects
 * as needed. NULL if it cannot fit, or if `self->hit_overhead_limit`. */
MUST_CHECK struct object *heap_allocate(struct thread *self, uint32_t class_index, uint32_t length);
/* The same, but NULL if it does not fit as things are. */
MUST_CHECK struct object *heap_allocate_without_collecting(struct thread *self, uint32_t class_index, uint32_t length);
typedef struct object *heap_allocator(struct thread *self, uint32_t class_index, uint32_t length);

/* A signal has asked the VM to end, which a nearly full heap must not hold up. A signal handler may call this. */
void heap_expect_shutdown(void);

/* A full collection, finished on return. */
void heap_collect(struct thread *self, const char *cause);
void heap_collect_with_effort(struct thread *self, enum effort effort, const char *cause);
/* Asks for a concurrent trace that unloads classes, and does not wait. False if the collector has none. */
bool heap_request_cycle(void);
/* System.gc(): a full collection, unless -XX:+DisableExplicitGC. */
void heap_collect_explicitly(struct thread *self);

struct heap_usage {
    size_t used_bytes, committed_bytes, max_bytes;
};
struct heap_usage heap_usage(void); /* as Runtime reports it */
uint64_t heap_thread_allocated_bytes(const struct thread *thread);

/* Around a JNI critical region. The object does not move in between; entering may wait for a collection. */
void heap_enter_critical(struct thread *self, struct handle object);
void heap_leave_critical(struct thread *self, struct object *object);

#endif
