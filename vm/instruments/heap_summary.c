/* The lines have HotSpot's words and columns, which textbooks print. They lack its addresses, as a collector does not
 * tell the VM where its spaces lie. */
#include "vm/instruments/heap_summary.h"

#include "vm/base/log.h"
#include "vm/base/memory.h"
#include "vm/heap/host.h"
#include "vm/instruments/generations.h"
#include "vm/model/metaspace.h"

#include <string.h>

static void print_total(FILE *out, const char *name, const struct space_usage *space) {
    fprintf(out, " %-20s total %zuK, used %zuK\n", name, space_capacity_bytes(space) / 1024, space->used_bytes / 1024);
}

static void print_space(FILE *out, const char *name, size_t capacity_bytes, size_t used_bytes) {
    fprintf(out, "  %s %zuK, %3zu%% used\n", name, capacity_bytes / 1024,
            capacity_bytes > 0 ? 100 * used_bytes / capacity_bytes : 0);
}

static void print_generations(FILE *out, const struct generations *heap) {
    print_total(out, "def new generation", &heap->young);
    print_space(out, "eden space", space_capacity_bytes(&heap->eden), heap->eden.used_bytes);
    print_space(out, "from space", space_capacity_bytes(&heap->survivors), heap->survivors.used_bytes);
    if (heap->survivors.reserve_bytes > 0) /* A collector with regions takes its tospace from the free ones. */
        print_space(out, "to   space", heap->survivors.reserve_bytes, 0);
    print_total(out, "tenured generation", &heap->old);
    print_space(out, " the space", space_capacity_bytes(&heap->old), heap->old.used_bytes);
}

static void print_spaces(FILE *out, const struct space_usage *spaces, size_t count) {
    struct space_usage total = spaces_total(spaces, count);
    SCOPED_FREE char *title = text_format("%s heap", collector->name);
    print_total(out, title, &total);
    for (const struct space_usage *space = spaces; space < spaces + count; space++)
        print_space(out, count == 1 ? "the space" : space->name, space_capacity_bytes(space), space->used_bytes);
    if (total.reserve_bytes > 0)
        print_space(out, "copy reserve", total.reserve_bytes, 0);
}

void heap_summary_print(FILE *out) {
    struct space_usage spaces[SPACES_MAX] = {0};
    size_t count = collector->spaces(spaces);
    struct generations generations;
    if (generations_find(spaces, count, &generations))
        print_generations(out, &generations);
    else
        print_spaces(out, spaces, count);
    size_t metaspace_kb = metaspace_usage().used_bytes / 1024; /* It is taken as needed, so none is spare. */
    fprintf(out, " Metaspace       used %zuK, committed %zuK\n", metaspace_kb, metaspace_kb);
}

void heap_summary_log(void) {
    static const char tags[] = "gc+heap+exit";
    if (!log_enabled(tags))
        return;
    SCOPED_FREE char *text = NULL;
    size_t size_bytes;
    FILE *lines = open_memstream(&text, &size_bytes);
    CHECK(lines != NULL);
    heap_summary_print(lines);
    fclose(lines);
    log_line(tags, "Heap");
    for (char *rest = text; *rest != '\0';)
        log_line(tags, "%s", strsep(&rest, "\n"));
}
