/* The real heap layer with a few made-up classes and no Java: what drives a collector in the contract suite. */
#ifndef TESTS_CONTRACT_FAKE_VM_H
#define TESTS_CONTRACT_FAKE_VM_H

#ifndef __clang__ /* GCC takes the null that an empty handle gives for an object of size 0. */
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif

#include "vm/heap/access.h"
#include "vm/heap/heap.h"
#include "vm/heap/host.h"
#include "vm/heap/roots.h"
#include "vm/instruments/census.h"

enum shape {
    SHAPE_EMPTY = CLASS_INDEX_FIRST, /* 8 bytes */
    SHAPE_LEAF,                      /* 16 bytes, with a value */
    SHAPE_PAIR,                      /* 24 bytes, with two references and a value */
    SHAPE_WIDE,                      /* 600 bytes, with references past the first 256 */
    SHAPE_BYTES,
    SHAPE_INTS,
    SHAPE_REFS,
    SHAPE_SOFT, /* these four have a referent and one strong reference */
    SHAPE_WEAK,
    SHAPE_PHANTOM,
    SHAPE_FINAL,
    SHAPE_GUEST, /* like a pair, but of a class that can be unloaded; see fake_load_guest */
    SHAPE_LIMIT,
};

enum { LEFT = 8, RIGHT = 12 }; /* the offsets of a pair's references */
enum { REFERENCE_BAGGAGE = 12, REFERENCE_TIMESTAMP = 24 };

/* Stops the process, naming the rule of the contract that does not hold. */
_Noreturn void broken(const char *format, ...) PRINTF_LIKE(1);
#define REQUIRE(condition, ...) (LIKELY(condition) ? (void)0 : broken(__VA_ARGS__))

/* Once the collector is loaded and `heap_options` are set. Returns the calling thread, attached. */
struct thread *fake_start(void);
/* Runs `body` on that many new threads, and waits for them. */
void fake_run_threads(struct thread *self, unsigned count, void (*body)(struct thread *self, unsigned number));
/* pthread_barrier_wait, safe while it blocks. */
void fake_await(struct thread *self, pthread_barrier_t *barrier);

/* A safepoint. If there has been a pause since this thread last came here, it does the reference handler's work and
 * calls the thread's hook. Every function here that takes `self` ends with one. */
void fake_poll(struct thread *self);
void fake_set_pause_hook(void (*hook)(struct thread *self));

/* Checks that the memory is zero. The first returns NULL when the heap is full; the others require room. */
struct object *fake_try_new(struct thread *self, enum shape shape, uint32_t length);
struct object *fake_new(struct thread *self, enum shape shape, uint32_t length);
struct object *fake_new_valued(struct thread *self, enum shape shape, uint32_t value); /* a leaf, pair or guest */
struct object *fake_new_reference(struct thread *self, enum shape shape, struct handle referent);
/* Returns the root slot of the guest class's holder. */
narrow_ref *fake_load_guest(struct object *holder);

void fake_collect_ordinary(struct thread *self);
/* As often as a collector may need to notice all the garbage that it can. */
void fake_collect_fully(struct thread *self);
/* Allocates that much garbage, in mixed sizes, and leaves none of it zero. */
void fake_churn(struct thread *self, size_t total_bytes);
void fake_census(struct thread *self, struct census *census);

const char *shape_name(enum shape shape);
/* The strong slots that a program may use, worked out apart from the layout table. */
size_t shape_slot_count(enum shape shape, uint32_t length);
size_t shape_slot_offset(enum shape shape, size_t slot);
size_t shape_bytes(enum shape shape, uint32_t length);

uint32_t *value_of(struct object *object);
unsigned times_enqueued(struct object *reference);
struct object *peek_referent(struct object *reference); /* as refersTo: without keeping it alive */

static inline bool shape_is_reference(enum shape shape) {
    return shape >= SHAPE_SOFT && shape <= SHAPE_FINAL;
}

/* Handles that last until the scenario ends. */
static inline struct handle hold(struct thread *self, const struct object *object) {
    return handle_push(&self->handles, object);
}

static inline void handle_set(struct handle handle, const struct object *object) {
    *handle.slot = ref_encode(object);
}

/* splitmix64. */
static inline uint64_t random_next(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

#endif
