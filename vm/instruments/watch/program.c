/* The program's own steps. Allocations come through the observer, and stores through a write barrier that is added to
 * the collector's. A light lock is taken inline and calls nothing, so it is noticed at the thread's next such step. */
#include "vm/classfile/opcodes.h"
#include "vm/code/frames.h"
#include "vm/heap/access.h"
#include "vm/heap/allocation_sites.h"
#include "vm/instruments/names.h"
#include "vm/instruments/options.h"
#include "vm/instruments/watch/named_roots.h"
#include "vm/instruments/watch/recording.h"
#include "vm/instruments/watch/state.h"
#include "vm/instruments/watch/watch.h"
#include "vm/instruments/watch/watched.h"

enum { LIGHT_LOCK_BITS = 1 }; /* LOCK_LIGHT, of the runtime layer */

static struct barriers own; /* the collector's, before the addition */
static _Thread_local const narrow_ref *logged_slot;

static bool enter(void) {
    if (!recording_enter())
        return false;
    if (own.kinds & BARRIER_LOAD)
        watched_follow();
    return true;
}

static struct json *begin(const char *kind, const struct thread *thread) {
    struct json *line = recording_begin(kind);
    SCOPED_FREE char *name = state_thread_name(thread);
    json_text(line, "thread", name);
    state_write_changes(line, false);
    return line;
}

static void write_locals(struct json *line, const struct thread *thread) {
    named_root_list locals = {0};
    named_roots_add_locals(&locals, thread);
    named_roots_write(line, &locals);
    named_roots_clear(&locals);
}

/* Locks */

static void write_lock(const struct watched *watched, const struct lock_note *note) {
    struct json *line = recording_begin("lock");
    state_write_changes(line, false);
    json_number(line, "id", watched->id);
    json_text(line, "thread", note->thread);
    json_text(line, "event", note->event);
    json_text(line, "state", note->state);
    json_text(line, "owner", note->owner);
    json_number(line, "count", note->count);
    json_text(line, "entry_list", note->entry_list);
    json_text(line, "wait_set", note->wait_set);
    recording_end();
}

static void notice_light_lock(struct watched *watched, const struct thread *thread) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < thread->locks.count; i++)
        count += object_now(thread->locks.objects[i]) == watched->object;
    uint64_t old_count = watched->light_owner == thread ? watched->light_count : 0;
    if (count == old_count ||
        (__atomic_load_n(&watched->object->status, __ATOMIC_RELAXED) & STATUS_LOCK_MASK) > LIGHT_LOCK_BITS)
        return;
    watched->light_owner = thread;
    watched->light_count = count;
    SCOPED_FREE char *name = state_thread_name(thread);
    const char *event = count == 0          ? "has released"
                        : old_count == 0    ? "has taken"
                        : count > old_count ? "has re-entered"
                                            : "has exited one level of";
    write_lock(watched, &(struct lock_note){name, event, count == 0 ? "free" : "light", count == 0 ? "" : name, count});
}

static void notice_light_locks(const struct thread *thread) {
    for (size_t i = 0; i < watched_all.count; i++) {
        struct watched *watched = watched_all.items[i];
        if ((thread->locks.count != 0 || watched->light_count != 0) && watched->object != NULL)
            notice_light_lock(watched, thread);
    }
}

bool watch_follows(const struct object *object) {
    if (!enter())
        return false;
    bool is_watched = watched_at(object) != NULL;
    recording_leave();
    return is_watched;
}

void watch_note_lock(const struct object *object, const struct lock_note *note) {
    if (!enter())
        return;
    struct watched *watched = watched_at(object);
    if (watched != NULL) {
        watched->light_count = 0;
        write_lock(watched, note);
    }
    recording_leave();
}

/* Allocation */

/* True for `new ArrayList<>()` or `new byte[n]` in the program's own code, and not for what the VM allocates while it
 * resolves such an instruction. */
static bool is_programs_new(const struct thread *thread, const struct class *class) {
    struct frame_cursor frame = frames_begin(thread);
    if (!frames_next(&frame) || !method_is_the_programs(frame.method))
        return false;
    const uint8_t *code = frame.method->info->code + frame.bci;
    bool is_array = class->component != NULL;
    if (code[0] == OP_new)
        return pool_text(frame.method->holder->file, read_u16(code + 1)) == class->name;
    return is_array && (code[0] == OP_newarray || code[0] == OP_multianewarray ||
                        (code[0] == OP_anewarray && class->component->type == TYPE_REF));
}

void program_allocated(struct thread *thread, struct object *object, size_t size_bytes) {
    (void)size_bytes;
    if (!enter())
        return;
    notice_light_locks(thread);
    const struct class *class = object_class(object);
    if (watched_wants_class(class) || (instrument_options.watch_classes == NULL && is_programs_new(thread, class))) {
        struct watched *watched = watched_add(object);
        if (watched == NULL) {
            watched_leave_out(class);
        } else {
            struct frame_cursor frame = frame_to_blame(thread);
            watched->site = allocation_site_text(frame.method, frame.bci);
            struct json *line = begin("allocated", thread);
            json_number(line, "id", watched->id);
            write_locals(line, thread);
            recording_end();
        }
    }
    recording_leave();
}

/* Stores */

/* What the collector's barriers do about this store. */
static const char *barrier_effect(const narrow_ref *slot, narrow_ref value) {
    if ((own.kinds & BARRIER_SNAPSHOT) && heap_barriers.marking && *slot != 0)
        return "snapshot";
    if (logged_slot == slot)
        return "logged";
    if (own.kinds & BARRIER_CARD_MARK)
        return "card";
    return (own.kinds & BARRIER_CROSS_REGION) && barrier_must_remember(&own, slot, value) ? "remembered" : "";
}

static void record_store(const struct thread *thread, struct object *holder, narrow_ref *slot, narrow_ref value) {
    struct object *target = object_now(value);
    size_t offset = (size_t)((char *)slot - (char *)holder);
    bool is_linked = watched_at(target) != NULL;
    if (!is_linked && watched_at(state_load(holder, offset)) == NULL)
        return;
    const struct watched *watched = watched_at(holder);
    bool is_referent = (layout_of(layout_table, holder)->traits & LAYOUT_REFERENCE) && slot == referent_slot(holder);
    if (watched == NULL && is_linked && (is_referent || watched_may_link(holder)))
        watched = watched_add(holder);
    const struct field *field = static_field_at(holder, slot);
    if (watched == NULL && field == NULL)
        return;
    struct json *line = begin("stored", thread);
    if (field != NULL) {
        json_text(line, "name", field->name->text);
        json_text(line, "place", field->holder->external_name);
    } else {
        json_number(line, "id", watched->id);
        json_number(line, "offset", offset);
    }
    state_write_reference(line, "value", target);
    json_text(line, "barrier", barrier_effect(slot, value));
    recording_end();
}

static void on_write(struct mutator *mutator, struct object *holder, narrow_ref *slot, narrow_ref value) {
    if ((own.kinds & BARRIER_CALL_WRITE) &&
        barrier_passes_tests(own.write_tests, own.write_test_count, mutator, holder, slot, value))
        own.on_write(mutator, holder, slot, value);
    if (instrument_options.watch_interleaved_stores != 0 && watch_follows(holder))
        interleave_before_store();
    if (enter()) {
        const struct thread *thread = CONTAINER_OF(mutator, struct thread, mutator);
        notice_light_locks(thread);
        record_store(thread, holder, slot, value);
        recording_leave();
    }
    logged_slot = NULL;
}

static void log_slot(struct mutator *mutator, struct object *holder, narrow_ref *slot) {
    own.log_slot(mutator, holder, slot);
    logged_slot = slot;
}

void program_start(void) {
    own = heap_barriers;
    heap_barriers.kinds |= BARRIER_CALL_WRITE;
    heap_barriers.write_test_count = 0;
    heap_barriers.on_write = on_write;
    heap_barriers.log_slot = own.log_slot != NULL ? log_slot : NULL;
}
