/* The collector reports every step. Those that concern a watched object are recorded, in the terms of the page: ids,
 * fields and roots by name. The heap is in mid-collection, so nothing here follows a reference. */
#include "vm/heap/background.h"
#include "vm/heap/host.h"
#include "vm/heap/pause.h"
#include "vm/instruments/watch/recording.h"
#include "vm/instruments/watch/view.h"
#include "vm/instruments/watch/watched.h"
#include "vm/library/known.h"

static bool is_concurrent(void) {
    return pause_activity() == NULL && background_phase_name() != NULL;
}

/* Outside any pause or concurrent phase, a step is a mutator's: a lazy sweep, or a barrier. */
static struct json *begin(const char *kind) {
    struct json *line = recording_begin(kind);
    json_text(line, "phase", is_concurrent() ? background_phase_name() : pause_activity());
    if (is_concurrent())
        json_literal(line, "concurrent", "true");
    return line;
}

static void write_source(struct json *line, const narrow_ref *slot) {
    const struct watched *holder = watched_containing(slot);
    if (holder != NULL) {
        json_number(line, "holder", holder->id);
        json_number(line, "offset", (uint64_t)((const char *)slot - (char *)holder->object));
        return;
    }
    for (size_t i = 0; i < view_roots.count; i++) {
        if (view_roots.items[i].slot == slot) {
            named_root_write(line, "root", &view_roots.items[i]);
            return;
        }
    }
    json_text(line, "unnamed", (uintptr_t)slot - (uintptr_t)host.heap_base < host.reserved_bytes ? "object" : "root");
}

/* Static fields lie in their class's mirror, and move with it. */
static void move_statics(const struct object *from, const struct object *to) {
    if (object_class(to) != known.class_class)
        return;
    for (size_t i = 0; i < view_roots.count; i++) {
        size_t offset = (uintptr_t)view_roots.items[i].slot - (uintptr_t)from;
        if (offset < layout_of(layout_table, to)->base_bytes)
            view_roots.items[i].slot = (const narrow_ref *)((const char *)to + offset);
    }
}

/* Returns whether the object is watched. */
static bool record_object_step(const struct gc_step *step) {
    static const char *const kinds[] = {
        [GC_STEP_GREY] = "grey",           [GC_STEP_BLACK] = "black", [GC_STEP_COPIED] = "copied",
        [GC_STEP_FORWARDED] = "forwarded", [GC_STEP_SLID] = "slid",   [GC_STEP_COUNTED] = "counted"};
    if (step->kind == GC_STEP_COPIED)
        move_statics(step->object, step->to);
    struct watched *watched = watched_at(step->object), *overwritten = watched_at(step->to);
    if (overwritten != NULL && step->to != step->object)
        watched_move(overwritten, NULL); /* It is dead, and the steps at its address will be another's. */
    if (watched == NULL || step->to == step->object ||
        (step->kind == GC_STEP_COUNTED && step->count == step->old_count))
        return false;
    struct json *line = begin(kinds[step->kind]);
    json_number(line, "id", watched->id);
    if (step->slot != NULL)
        write_source(line, step->slot);
    if (step->to != NULL) {
        json_number(line, "to", (uintptr_t)step->to);
        watched_move(watched, (struct object *)step->to);
    }
    if (step->kind == GC_STEP_COUNTED)
        json_numbers(line, "counts", (const uint64_t[]){step->old_count, step->count}, 2);
    if (step->kind == GC_STEP_COPIED || step->kind == GC_STEP_COUNTED)
        json_number(line, "status", watched->object->status);
    recording_end();
    return true;
}

static void record_range_step(const char *kind, const struct gc_step *step, const uint64_t *ids, size_t count) {
    if (count == 0)
        return;
    struct json *line = begin(kind);
    json_numbers(line, "ids", ids, count);
    json_number(line, "bytes", (uint64_t)(step->range.end - step->range.start));
    recording_end();
}

static void record_rescan(const struct gc_step *step) {
    VECTOR(uint64_t) ids = {0};
    for (size_t i = 0; i < watched_all.count; i++) {
        const char *start = (char *)watched_all.items[i]->object;
        if (start != NULL && start < step->range.end && start + watched_all.items[i]->size_bytes > step->range.start)
            VECTOR_PUSH(&ids, watched_all.items[i]->id);
    }
    record_range_step("rescanned", step, ids.items, ids.count);
    VECTOR_FREE(&ids);
}

void collector_step(const struct gc_step *step) {
    if (step->kind == GC_STEP_SPACE) {
        view_add_space(step);
        return;
    }
    if (step->kind == GC_STEP_FREED) {
        recording_lock();
        watched_clear_roots(step->range.start, step->range.end);
        recording_leave();
    }
    if (!recording_enter())
        return;
    bool is_watched = false;
    if (step->kind == GC_STEP_SWEEP_DUE) {
        watched_expect_sweep(step->range.start, step->range.end);
    } else if (step->kind == GC_STEP_FREED) {
        uint64_t *ids;
        size_t count = watched_take_freed(step->range.start, step->range.end, &ids);
        record_range_step("freed", step, ids, count);
    } else if (step->kind == GC_STEP_RESCANNED) {
        record_rescan(step);
    } else {
        is_watched = record_object_step(step);
    }
    recording_leave();
    if (is_watched && step->kind == GC_STEP_BLACK && is_concurrent())
        interleave_after_scan();
}
