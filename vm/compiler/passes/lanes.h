/* Translating a loop's body to a kernel: see ir/kernel.h. */
#ifndef VM_COMPILER_PASSES_LANES_H
#define VM_COMPILER_PASSES_LANES_H

#include "vm/compiler/ir/kernel.h"
#include "vm/compiler/passes/counted.h"

/* The loop's nodes that a kernel needs as inputs. Each is invariant or affine, or a load from a fixed place. */
struct lanes {
    const struct counted_loop *counted;
    enum type int_type; /* the lanes that hold ints */
    int direction;      /* 1 or -1: the stride of every stream's index; 0 while there is none */
    struct kernel kernel;
    struct node *streams[KERNEL_MAX_STREAMS]; /* the first access of each */
    struct node *totals[KERNEL_MAX_TOTALS];   /* phis */
    struct node *uniforms[KERNEL_MAX_STEPS];
    unsigned uniform_count;
    struct node *accesses[KERNEL_MAX_STEPS]; /* all the loads and stores, in order */
    unsigned access_count;
    struct node *nodes[KERNEL_MAX_STEPS]; /* by step: what it computes, if that is a node */
    bool has_failed;
};

/* With the first two members set, and the rest zero. The loop is one straight path. If it goes downwards through its
 * arrays, the kernel's turns are in the opposite order. */
bool lanes_translate(struct lanes *lanes);

#endif
