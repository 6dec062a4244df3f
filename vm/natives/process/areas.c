/* The heap's spaces, the method area and the stacks, as a table. */
#include "vm/natives/process/areas.h"

#include "vm/heap/heap.h"
#include "vm/loader/loading/load.h"
#include "vm/thread/handshake.h"

static void print_row(FILE *out, const char *name, size_t used_bytes, size_t committed_bytes, size_t max_bytes) {
    fprintf(out, "  %-24s %10zuK %10zuK ", name, (used_bytes + 1023) / 1024, (committed_bytes + 1023) / 1024);
    if (max_bytes == 0)
        fprintf(out, "%11s\n", "no limit");
    else
        fprintf(out, "%10zuK\n", max_bytes / 1024);
}

struct stack_totals {
    size_t count, used_bytes, max_bytes; /* relaxed: read when the handshake is over */
};

static void add_stack(void *context, struct thread *thread) {
    struct stack_totals *totals = context;
    const struct java_stack *stack = &thread->stack;
    size_t used_bytes = stack->anchor.slots == NULL ? 0 : (size_t)((char *)stack->anchor.slots - (char *)stack->base);
    __atomic_add_fetch(&totals->count, 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(&totals->used_bytes, used_bytes, __ATOMIC_RELAXED);
    __atomic_add_fetch(&totals->max_bytes, java_stack_size_bytes(stack), __ATOMIC_RELAXED);
}

static void print_stacks(struct thread *self, FILE *out) {
    struct stack_totals totals = {0};
    handshake_all(self, add_stack, &totals);
    fprintf(out, "Java stacks, of %zu threads\n", totals.count);
    print_row(out, "frames", totals.used_bytes, totals.max_bytes, totals.max_bytes);
}

void areas_print(struct thread *self, FILE *out) {
    fprintf(out, "%-26s %11s %11s %11s\nHeap, under %s\n", "Run-time area", "used", "committed", "at most",
            heap_collector()->name);
    struct space_usage spaces[SPACES_MAX] = {0};
    for (size_t i = 0, count = heap_collector()->spaces(spaces); i < count; i++)
        print_row(out, spaces[i].name, spaces[i].used_bytes, spaces[i].committed_bytes, spaces[i].max_bytes);
    struct class_statistics classes = class_statistics();
    fprintf(out, "Method area, of %lu classes\n", classes.loaded_count - classes.unloaded_count);
    print_row(out, "class metadata", classes.metadata_bytes, classes.metadata_bytes,
              classes.metaspace_limit_bytes == UINT64_MAX ? 0 : classes.metaspace_limit_bytes);
    print_stacks(self, out);
    fflush(out);
}
