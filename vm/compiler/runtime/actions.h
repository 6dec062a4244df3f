/* What the VM does for compiled code at each of its sites. The code only calls one stub, which saves the registers in
 * the frame; a table, found by the return address, says the rest. */
#ifndef VM_COMPILER_RUNTIME_ACTIONS_H
#define VM_COMPILER_RUNTIME_ACTIONS_H

#include <stdbool.h>
#include <stdint.h>

/* The longest array that can be fresh: see passes/fresh_stores.c. */
enum { MAX_FRESH_ELEMENTS = 16 };

enum action {
    ACTION_CALL, /* nothing: the site is a call of Java code */
    ACTION_TRAP, /* deoptimise */
    ACTION_ENTER,
    ACTION_POLL,
    ACTION_NEW,       /* class */
    ACTION_NEW_ARRAY, /* class, length */
    ACTION_NEW_MULTI, /* class, lengths */
    ACTION_LOCK,      /* object */
    ACTION_UNLOCK,
    ACTION_FINALIZABLE,
    ACTION_THROW, /* exception */
    ACTION_THROW_NULL_POINTER,
    ACTION_THROW_ZERO_DIVISOR,
    ACTION_THROW_INDEX,       /* index, length */
    ACTION_THROW_CAST,        /* object, class */
    ACTION_THROW_ARRAY_STORE, /* object */
};

/* What becomes of the frame when an exception reaches the site. */
enum handling {
    HANDLING_POP,        /* none of its methods has a handler there */
    HANDLING_DEOPTIMIZE, /* one has, but it was left out: the interpreter looks for it */
    HANDLING_LAND,       /* the code has a landing block for it */
};

/* There is one for each site. */
struct site_action {
    uint8_t action : 5;    /* enum action */
    uint8_t handling : 3;  /* enum handling */
    uint8_t event;         /* enum history: what deoptimising here notes in the profile */
    bool gives_reference;  /* of a call */
    uint8_t operand_count; /* the operands are the entries just before the site's state */
    union {
        uint32_t result_slot;   /* where an allocation's result goes */
        uint32_t landing_bytes; /* from the code's start */
    };
};

#endif
