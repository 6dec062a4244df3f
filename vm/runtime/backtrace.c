/* Throwable.backtrace is a long[] of trace entries, of which Throwable.depth are in use. If any of their classes can be
 * unloaded, it is instead an Object[] that holds the long[] and then those classes' mirrors. */
#include "vm/runtime/backtrace.h"

#include "vm/code/frames.h"
#include "vm/heap/heap.h"
#include "vm/runtime/blocking.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/options.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/thread_view.h"

/* An entry is a method's address, under its bytecode index and over a flag. */
enum { ENTRY_BCI_SHIFT = 48, ENTRY_FOLLOWS_HIDDEN = 1 };
enum { RESERVED_DEPTH = 32, NATIVE_LINE = -2 };

static trace_entry entry_at(const struct frame_cursor *frame) {
    return (uintptr_t)frame->method | (uint64_t)frame->bci << ENTRY_BCI_SHIFT;
}

struct method *trace_entry_method(trace_entry entry) {
    return (struct method *)(entry & ((1ULL << ENTRY_BCI_SHIFT) - 1) & ~(uint64_t)ENTRY_FOLLOWS_HIDDEN);
}

uint32_t trace_entry_bci(trace_entry entry) {
    return (uint32_t)(entry >> ENTRY_BCI_SHIFT);
}

bool method_is_hidden(const struct method *method) {
    if (method == known.continuation_native_enter_method)
        return true;
    return !runtime_options.shows_hidden_frames &&
           (method->holder->is_hidden || method->info == NULL || (method->info->member.hints & HINT_HIDDEN));
}

/* Leaves the cursor at the first frame that is not making the throwable; false if there is none. */
static bool skip_construction(struct frame_cursor *frame, const struct class *throwable) {
    bool has_frame = frames_next(frame);
    while (has_frame && class_is_subtype(throwable, frame->method->holder) &&
           frame->method->name == known.throwable_fill_in_stack_trace_method->name)
        has_frame = frames_next(frame);
    while (has_frame && frame->method->name == known.init_name && class_is_subtype(throwable, frame->method->holder))
        has_frame = frames_next(frame);
    return has_frame;
}

/* Fills the thread's scratch trace, and returns how many of its entries need a mirror kept. */
static size_t capture(struct thread *thread, const struct class *throwable, size_t max_depth) {
    stack_trace *trace = &thread->java->scratch;
    trace->count = 0;
    size_t mirror_count = 0;
    bool top_is_hidden = false;
    struct frame_cursor frame = view_of_current_thread(thread).frames;
    for (bool more = skip_construction(&frame, throwable); more && trace->count < max_depth;
         more = frames_next(&frame)) {
        if (method_is_hidden(frame.method)) {
            top_is_hidden |= trace->count == 0;
            continue;
        }
        VECTOR_PUSH(trace, entry_at(&frame));
        mirror_count += frame.method->holder->is_unloadable;
    }
    if (top_is_hidden && trace->count != 0)
        trace->items[0] |= ENTRY_FOLLOWS_HIDDEN;
    return mirror_count;
}

/* NULL if memory is short. */
static struct object *storage_new(struct thread *self, heap_allocator *allocate, size_t depth, size_t mirror_count) {
    struct object *entries = allocate(self, known.arrays[TYPE_LONG]->index, (uint32_t)depth);
    if (entries == NULL || mirror_count == 0)
        return entries;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle kept = handle_new(&scope, entries);
    struct object *storage = allocate(self, known.arrays[TYPE_REF]->index, (uint32_t)(1 + mirror_count));
    if (storage != NULL)
        array_store_ref(&self->mutator, storage, 0, handle_get(kept));
    return storage;
}

static struct object *entry_array(struct mutator *mutator, struct object *storage) {
    return object_class(storage) == known.arrays[TYPE_REF] ? array_load_ref(mutator, storage, 0) : storage;
}

static trace_entry *storage_entries(struct mutator *mutator, struct object *storage) {
    return &FIELD_AT(trace_entry, entry_array(mutator, storage), ARRAY_WIDE_BASE_OFFSET);
}

static void store_scratch(struct thread *thread, struct object *throwable, struct object *storage,
                          size_t mirror_count) {
    const stack_trace *trace = &thread->java->scratch;
    size_t depth = storage == NULL ? 0 : trace->count;
    if (depth != 0)
        memcpy(storage_entries(&thread->mutator, storage), trace->items, depth * sizeof(trace_entry));
    for (size_t i = 0; i < depth && mirror_count != 0; i++) {
        const struct class *class = trace_entry_method(trace->items[i])->holder;
        if (class->is_unloadable)
            array_store_ref(&thread->mutator, storage, mirror_count--, class_mirror(class));
    }
    field_store_ref(&thread->mutator, throwable, known.throwable_backtrace_offset, storage);
    FIELD_AT(int32_t, throwable, known.throwable_depth_offset) = (int32_t)depth;
}

void backtrace_fill(struct thread *self, struct handle throwable) {
    if (!runtime_options.fills_traces)
        return;
    size_t max_depth = runtime_options.max_trace_depth == 0 ? SIZE_MAX : runtime_options.max_trace_depth;
    size_t mirror_count = capture(self, object_class(handle_get(throwable)), max_depth);
    struct object *storage = storage_new(self, heap_allocate, self->java->scratch.count, mirror_count);
    store_scratch(self, handle_get(throwable), storage, mirror_count);
}

void backtrace_clear(struct mutator *mutator, struct object *throwable) {
    field_store_ref(mutator, throwable, known.throwable_backtrace_offset, NULL);
    FIELD_AT(int32_t, throwable, known.throwable_depth_offset) = 0;
}

bool backtrace_reserve(struct thread *self, struct handle throwable, heap_allocator *allocate) {
    struct object *storage = storage_new(self, allocate, RESERVED_DEPTH, RESERVED_DEPTH);
    field_store_ref(&self->mutator, handle_get(throwable), known.throwable_backtrace_offset, storage);
    return storage != NULL;
}

void backtrace_fill_reserved(struct thread *thread, struct object *throwable) {
    if (runtime_options.fills_traces)
        store_scratch(thread, throwable, field_load_ref(&thread->mutator, throwable, known.throwable_backtrace_offset),
                      capture(thread, object_class(throwable), RESERVED_DEPTH));
}

/* False if the trace is not that deep. */
static bool read_entry(struct mutator *mutator, struct object *throwable, uint32_t position, trace_entry *entry) {
    struct object *storage = field_load_ref(mutator, throwable, known.throwable_backtrace_offset);
    if (storage == NULL || position >= FIELD_AT(uint32_t, throwable, known.throwable_depth_offset))
        return false;
    *entry = storage_entries(mutator, storage)[position];
    return true;
}

bool backtrace_frame(struct mutator *mutator, struct object *throwable, uint32_t position, struct method **method,
                     uint32_t *bci) {
    trace_entry entry;
    if (!read_entry(mutator, throwable, position, &entry))
        return false;
    *method = trace_entry_method(entry);
    *bci = trace_entry_bci(entry);
    return true;
}

bool backtrace_origin(struct mutator *mutator, struct object *throwable, struct method **method, uint32_t *bci) {
    trace_entry entry;
    return read_entry(mutator, throwable, 0, &entry) && !(entry & ENTRY_FOLLOWS_HIDDEN) &&
           backtrace_frame(mutator, throwable, 0, method, bci);
}

bool backtrace_fill_elements(struct thread *self, struct handle backtrace, struct handle elements) {
    for (uint32_t i = 0; i < array_length(handle_get(elements)); i++) {
        HANDLE_SCOPE(scope, &self->handles);
        struct handle element = handle_new(&scope, array_load_ref(&self->mutator, handle_get(elements), i));
        /* Another thread may have filled the trace in again since Java read its depth. */
        if (handle_get(backtrace) == NULL || i >= array_length(entry_array(&self->mutator, handle_get(backtrace)))) {
            throw_plain(self, EXC_INDEX_OUT_OF_BOUNDS);
            return false;
        }
        trace_entry entry = storage_entries(&self->mutator, handle_get(backtrace))[i];
        if (!stack_element_fill(self, element, trace_entry_method(entry), trace_entry_bci(entry)))
            return false;
    }
    return true;
}

static bool store_text(struct thread *self, struct handle holder, size_t offset_bytes, const char *text) {
    if (text == NULL)
        return true;
    struct object *string = string_intern_utf8(self, text);
    if (string != NULL)
        field_store_ref(&self->mutator, handle_get(holder), offset_bytes, string);
    return string != NULL;
}

bool stack_element_fill(struct thread *self, struct handle element, struct method *method, uint32_t bci) {
    struct mutator *mutator = &self->mutator;
    const struct class *class = method->holder;
    struct object *loader = field_load_ref(mutator, class_mirror(class), known.class_loader_offset);
    field_store_ref(mutator, handle_get(element), known.stack_element_mirror_offset, class_mirror(class));
    if (loader != NULL)
        field_store_ref(mutator, handle_get(element), known.stack_element_loader_name_offset,
                        field_load_ref(mutator, loader, known.loader_name_offset));
    FIELD_AT(int32_t, handle_get(element), known.stack_element_line_offset) =
        method->access & ACC_NATIVE ? NATIVE_LINE : method_info_line(method->info, bci);
    const struct symbol *file = class->file->source_file;
    return store_text(self, element, known.stack_element_class_name_offset, class->external_name) &&
           store_text(self, element, known.stack_element_method_name_offset, method->name->text) &&
           store_text(self, element, known.stack_element_file_name_offset, file == NULL ? NULL : file->text) &&
           store_text(self, element, known.stack_element_module_name_offset, class_module_name(class)) &&
           store_text(self, element, known.stack_element_module_version_offset, class_module_version(class));
}

void stack_trace_capture(struct thread *keeper, struct frame_cursor frame, size_t max_depth, stack_trace *trace) {
    while (trace->count < max_depth && frames_next(&frame)) {
        VECTOR_PUSH(trace, entry_at(&frame));
        if (frame.method->holder->is_unloadable)
            handle_push(&keeper->handles, class_mirror(frame.method->holder));
    }
}

void stack_trace_drop_hidden(stack_trace *trace) {
    size_t kept_count = 0;
    for (size_t i = 0; i < trace->count; i++)
        if (!method_is_hidden(trace_entry_method(trace->items[i])))
            trace->items[kept_count++] = trace->items[i];
    trace->count = kept_count;
}

struct object *stack_trace_elements(struct thread *self, const stack_trace *trace) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle elements =
        handle_new(&scope, array_new(self, known.stack_element_class->array_class, (int32_t)trace->count));
    struct handle element = handle_new(&scope, NULL);
    for (size_t i = 0; i < trace->count && !exception_pending(self); i++) {
        root_store(element.slot, instance_new(self, known.stack_element_class));
        if (handle_get(element) != NULL &&
            stack_element_fill(self, element, trace_entry_method(trace->items[i]), trace_entry_bci(trace->items[i])))
            array_store_ref(&self->mutator, handle_get(elements), i, handle_get(element));
    }
    return exception_pending(self) ? NULL : handle_get(elements);
}
