/* The heap's spaces, the method area and the stacks, as a table. */
#include "vm/natives/process/areas.h"

#include "vm/heap/heap.h"
#include "vm/loader/loading/load.h"
#include "vm/thread/safepoint.h"

static void print_row(FILE *out, const char *name, size_t used_bytes, size_t committed_bytes, size_t max_bytes) {
    fprintf(out, "  %-24s %10zuK %10zuK ", name, (used_bytes + 1023) / 1024, (committed_bytes + 1023) / 1024);
    if (max_bytes == 0)
        fprintf(out, "%11s\n", "no limit");
    else
        fprintf(out, "%10zuK\n", max_bytes / 1024);
}

static void print_stacks(struct thread *self, FILE *out) {
    size_t count, used_bytes = 0, max_bytes = 0;
    world_stop(self);
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++) {
        if (threads[i]->stack.anchor.slots != NULL)
            used_bytes += (size_t)((char *)threads[i]->stack.anchor.slots - (char *)threads[i]->stack.base);
        max_bytes += java_stack_size_bytes(&threads[i]->stack);
    }
    world_resume(self);
    fprintf(out, "Java stacks, of %zu threads\n", count);
    print_row(out, "frames", used_bytes, max_bytes, max_bytes);
}

void areas_print(struct thread *self, FILE *out) {
    fprintf(out, "%-26s %11s %11s %11s\nHeap, under %s\n", "Run-time area", "used", "committed", "at most",
            heap_collector()->name);
    struct space_usage spaces[SPACES_MAX] = {0};
    for (size_t i = 0, count = heap_collector()->spaces(spaces); i < count; i++)
        print_row(out, spaces[i].name, spaces[i].used_bytes, spaces[i].committed_bytes, spaces[i].max_bytes);
    struct class_statistics classes = class_statistics();
    fprintf(out, "Method area, of %lu classes\n", classes.loaded_count - classes.unloaded_count);
    print_row(out, "class metadata", classes.metaspace_bytes, classes.metaspace_bytes,
              classes.metaspace_limit_bytes == UINT64_MAX ? 0 : classes.metaspace_limit_bytes);
    print_stacks(self, out);
    fflush(out);
}
