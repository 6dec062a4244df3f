/* A method's profile: what the interpreter has seen it do, for the compiler to speculate on. Threads update it without
 * locks and may lose counts, so it is only ever a hint. It lives as long as the method's class. */
#ifndef VM_CODE_PROFILE_H
#define VM_CODE_PROFILE_H

#include "vm/code/code.h"

enum { PROFILED_CLASSES = 2 };

/* The classes of the objects at a call's receiver, a type test or a store into an array. Only a class that outlives the
 * method is recorded, so that its index cannot come to mean another. */
struct class_profile {
    uint32_t classes[PROFILED_CLASSES]; /* the first class indices seen; 0 if unused */
    uint32_t counts[PROFILED_CLASSES];
    uint32_t other_count, null_count;
};

/* What has happened at one bytecode. The compiler does not speculate twice against the same event. */
enum history {
    HISTORY_THREW = 1 << 0,      /* it threw an exception, or passed one on */
    HISTORY_CAUGHT = 1 << 1,     /* the handler that starts here has run */
    HISTORY_UNTAKEN = 1 << 2,    /* compiled code went a way that it had left out */
    HISTORY_CLASS = 1 << 3,      /* compiled code met a class, or a null, that it did not expect */
    HISTORY_DECLINED = 1 << 4,   /* an intrinsic met a case that it leaves to the real method */
    HISTORY_HOISTED = 1 << 5,    /* a check that was moved out of the loop which starts here has failed */
    HISTORY_UNRESOLVED = 1 << 6, /* compiled code reached it before it was resolved */
    HISTORY_GUESSED = 1 << 7,    /* as HOISTED, but of a guess from the profile; the other checks may still move */
};

/* A call counts as much towards compilation as this many turns of a loop. */
enum { PROFILE_CALL_WEIGHT = 8 };

struct profile {
    int32_t countdown; /* when this falls below 0, the interpreter asks the compiler what to do */
    uint32_t call_count;
    const struct code *code;      /* the interpreted code that fills it in; deoptimised frames resume there */
    struct method_record *record; /* the compiler's own */
    uint8_t *history;             /* enum history, by bytecode index */
    uint32_t counters[];          /* each instruction of the translation says where its own start */
};

static inline struct profile *method_profile(const struct method *method) {
    return __atomic_load_n(&method->profile, __ATOMIC_ACQUIRE); /* pairs with the release that publishes it */
}

static inline void profile_note(struct profile *profile, uint32_t bci, enum history event) {
    __atomic_fetch_or(&profile->history[bci], event, __ATOMIC_RELAXED);
}

static inline bool profile_has_seen(const struct profile *profile, uint32_t bci, enum history event) {
    return profile != NULL && (__atomic_load_n(&profile->history[bci], __ATOMIC_RELAXED) & event);
}

#endif
