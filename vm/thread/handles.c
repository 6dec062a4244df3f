/* The overflow of a handle stack, and numbering its slots. */
#include "vm/thread/handles.h"

#include <sys/mman.h>

/* Positions must fit in 32 bits. Only the part that is used takes memory. */
static const size_t OVERFLOW_MAX_SLOTS = 1UL << 31, OVERFLOW_MIN_SLOTS = 1UL << 20;

static size_t first_count(const struct handle_stack *stack) {
    return (size_t)(stack->limit - stack->base);
}

static size_t overflow_count(const struct handle_stack *stack) {
    return (size_t)(stack->overflow_limit - stack->overflow);
}

/* Takes less if the address space is limited, and none if it is all used. */
static void map_overflow(struct handle_stack *stack) {
    for (size_t count = OVERFLOW_MAX_SLOTS; stack->overflow == NULL && count >= OVERFLOW_MIN_SLOTS; count /= 2) {
        narrow_ref *slots = mmap(NULL, count * sizeof *slots, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (slots != MAP_FAILED) {
            stack->overflow = slots;
            stack->overflow_limit = slots + count;
        }
    }
}

bool handles_reserve(struct handle_stack *stack, size_t count) {
    size_t needed = handles_count(stack) + count;
    if (needed > first_count(stack))
        map_overflow(stack);
    return needed <= first_count(stack) + overflow_count(stack);
}

void handles_move_to_overflow(struct handle_stack *stack) {
    if (!handles_reserve(stack, 1))
        refuse("no memory for more than %zu local references on one thread; native code must delete those that it has "
               "finished with",
               handles_count(stack));
    ASSERT(stack->top == stack->limit);
    stack->top = stack->overflow;
}

void handles_free_overflow(struct handle_stack *stack) {
    if (stack->overflow != NULL)
        munmap(stack->overflow, overflow_count(stack) * sizeof *stack->overflow);
}

size_t handles_position(const struct handle_stack *stack, const narrow_ref *slot) {
    if (slot >= stack->base && slot <= stack->limit)
        return (size_t)(slot - stack->base);
    if (stack->overflow != NULL && slot >= stack->overflow && slot <= stack->overflow_limit)
        return first_count(stack) + (size_t)(slot - stack->overflow);
    return SIZE_MAX;
}
