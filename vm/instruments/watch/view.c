#include "vm/instruments/watch/view.h"

#include "vm/heap/host.h"
#include "vm/instruments/survey.h"
#include "vm/instruments/watch/holders.h"
#include "vm/instruments/watch/state.h"
#include "vm/instruments/watch/watched.h"

/* A hole smaller than this part of the heap is shown only where it follows a watched object, or is where one was. */
enum { HEAP_TO_SMALLEST_HOLE = 8192 };

enum run_kind { RUN_WATCHED, RUN_OTHER, RUN_FREE, RUN_RESERVE };

struct run {
    enum run_kind kind;
    char *start, *end;
};

named_root_list view_roots;

static _Thread_local struct json *spaces_line;
static VECTOR(struct run) runs;
static VECTOR(char *) recent_addresses; /* of the watched objects at the last view and before this one */

void view_add_space(const struct gc_step *space) {
    if (spaces_line == NULL || space->range.start >= space->range.end)
        return;
    json_open(spaces_line, NULL, '{');
    json_text(spaces_line, "name", space->name);
    json_number(spaces_line, "start", (uintptr_t)space->range.start);
    json_number(spaces_line, "end", (uintptr_t)space->range.end);
    json_close(spaces_line, '}');
}

static void add_statics(void *context, enum byte_class kind, char *start, size_t size_bytes) {
    (void)context, (void)size_bytes;
    if (kind == BYTES_LIVE)
        named_roots_add_statics(&view_roots, (struct object *)start);
}

static bool was_watched(const char *start, size_t size_bytes) {
    for (size_t i = 0; i < recent_addresses.count; i++)
        if ((uintptr_t)recent_addresses.items[i] - (uintptr_t)start < size_bytes)
            return true;
    return false;
}

static void add_piece(void *smallest_hole_bytes, enum byte_class byte_class, char *start, size_t size_bytes) {
    struct run *last = runs.count > 0 && runs.items[runs.count - 1].end == start ? &runs.items[runs.count - 1] : NULL;
    enum run_kind kind = byte_class == BYTES_RESERVE ? RUN_RESERVE : RUN_FREE;
    if (byte_class == BYTES_LIVE || byte_class == BYTES_DEAD)
        kind = watched_at((struct object *)start) != NULL ? RUN_WATCHED : RUN_OTHER;
    else if (last != NULL && last->kind == RUN_OTHER && size_bytes < *(size_t *)smallest_hole_bytes &&
             !was_watched(start, size_bytes))
        kind = RUN_OTHER;
    if (last != NULL && last->kind == kind)
        last->end += size_bytes;
    else
        VECTOR_PUSH(&runs, (struct run){kind, start, start + size_bytes});
}

static void write_runs(struct json *line) {
    runs.count = 0;
    survey_visit(add_piece, &(size_t){survey_heap_bytes() / HEAP_TO_SMALLEST_HOLE});
    json_open(line, "runs", '[');
    for (const struct run *run = runs.items; run < runs.items + runs.count; run++)
        json_numbers(line, NULL, (const uint64_t[]){(uintptr_t)run->start, (uintptr_t)run->end, run->kind}, 3);
    json_close(line, ']');
}

void view_write(struct json *line) {
    named_roots_clear(&view_roots);
    size_t count;
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++)
        named_roots_add_locals(&view_roots, threads[i]);

    recent_addresses.count = 0;
    for (size_t i = 0; i < watched_all.count; i++)
        VECTOR_PUSH(&recent_addresses, (char *)watched_all.items[i]->object);
    watched_refresh(line);

    json_open(spaces_line = line, "spaces", '[');
    survey_begin("watching", SURVEY_LIVE, NULL);
    json_close(line, ']');
    spaces_line = NULL;

    survey_visit(add_statics, NULL);
    holders_trace(&view_roots);

    state_write_changes(line, true);
    named_roots_write(line, &view_roots);
    holders_write(line, &view_roots);
    write_runs(line);
    survey_end();
}
