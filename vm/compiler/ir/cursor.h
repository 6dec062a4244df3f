/* Computing values at a given point of a finished graph, with folding and value numbering. */
#ifndef VM_COMPILER_IR_CURSOR_H
#define VM_COMPILER_IR_CURSOR_H

#include "vm/compiler/ir/values.h"

/* Where new nodes go. */
struct cursor {
    struct graph *graph;
    struct basic_block *block;
    struct node *next; /* NULL for the block's end */
};

/* Each finds or adds a value. */
struct node *cursor_arithmetic(struct cursor at, enum operation operation, struct node *a, struct node *b);
struct node *cursor_with_constant(struct cursor at, enum operation operation, struct node *a, int64_t b);
struct node *cursor_convert(struct cursor at, struct node *value, enum type to);
struct node *cursor_select(struct cursor at, struct condition condition, struct node *a, struct node *b);

#endif
