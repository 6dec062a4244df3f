/* The list of all compiled code: invalidating it, freeing it, and naming it for `perf`. */
#include "vm/compiler/runtime/compiled_code.h"

#include "vm/code/dependencies.h"
#include "vm/code/frames.h"
#include "vm/compiler/runtime/records.h"
#include "vm/compiler/x86/stubs.h"
#include "vm/heap/pause.h"
#include "vm/heap/roots.h"
#include "vm/instruments/survey.h"
#include "vm/library/known.h"
#include "vm/runtime/stack_chunk.h"
#include "vm/thread/safepoint.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A sweep stops the world, so it waits until this much, and a quarter of the cache's use, has been retired. */
enum { MIN_SWEPT_BYTES = 256 * 1024 };
/* It takes a trace of the heap to learn which code the continuations still need. That waits until the retired code
 * which they may need has grown by this fraction of the cache. */
enum { FROZEN_SHARE = 8 };

/* Changed under the records' lock, by a running thread or one that has the turn. So a stopped world needs no lock to
 * read it. */
static VECTOR(struct compiled_code *) all_code;

void sweeper_add(struct compiled_code *code) {
    pthread_mutex_lock(&records_lock);
    VECTOR_PUSH(&all_code, code);
    pthread_mutex_unlock(&records_lock);
}

/* Every frame of the code is at a site. One that is in a slow path finds out when that ends, and one that is in a call
 * when the callee returns to the patch. No stack has to be searched, so this serves suspended continuations too. */
void compiled_code_invalidate(const struct code *code) {
    struct compiled_code *compiled = compiled_code_of(code);
    if (compiled->is_invalid)
        return;
    record_retire(compiled, "an assumption no longer holds");
    compiled->is_invalid = true;
    for (uint32_t i = 0; i < code->site_count; i++) {
        if (compiled->actions[i].action != ACTION_CALL)
            continue;
        const char *return_address = code->start + code->sites[i].offset_bytes + 1;
        uint8_t patch[INVALIDATION_PATCH_BYTES];
        make_invalidation_patch(return_address, patch);
        code_cache_write(return_address, patch, sizeof patch);
    }
}

void invalidate_all_code(void) {
    for (size_t i = 0; i < all_code.count; i++)
        compiled_code_invalidate(&all_code.items[i]->code);
}

static void free_where(bool (*is_dead)(struct compiled_code *code), struct mutator *mutator) {
    pthread_mutex_lock(&records_lock);
    size_t kept = 0;
    for (size_t i = 0; i < all_code.count; i++) {
        if (is_dead(all_code.items[i]))
            compiled_code_free(all_code.items[i], mutator);
        else
            all_code.items[kept++] = all_code.items[i];
    }
    all_code.count = kept;
    pthread_mutex_unlock(&records_lock);
}

static bool has_lost_its_class(struct compiled_code *code) {
    return code->holder != NULL && root_peek(code->holder) == 0;
}

/* A running method keeps its class, so no stack has a frame of this code. */
static void free_unloaded_code(void) {
    free_where(has_lost_its_class, NULL);
}

static bool is_unused(struct compiled_code *code) {
    bool was_on_a_stack = code->is_on_a_stack;
    code->is_on_a_stack = false;
    return code->is_retired && !was_on_a_stack && !code->code.was_frozen;
}

/* With the world stopped. Returns the size of the retired code that is kept for continuations. */
static size_t free_unused_code(struct thread *self) {
    size_t count, frozen_bytes = 0;
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++)
        for (struct frame_anchor frame = threads[i]->stack.anchor; frame.slots != NULL; frame = frame_caller(frame))
            if (frame_is_compiled(frame))
                compiled_code_of(frame_code(frame))->is_on_a_stack = true;
    free_where(is_unused, &self->mutator);
    for (size_t i = 0; i < all_code.count; i++)
        if (all_code.items[i]->is_retired && all_code.items[i]->code.was_frozen)
            frozen_bytes += all_code.items[i]->size_bytes;
    return frozen_bytes;
}

static void note_frozen_code(void *mutator, enum byte_class kind, char *start,
                             __attribute__((unused)) size_t size_bytes) {
    if (kind == BYTES_LIVE && object_class((struct object *)start) == known.stack_chunk_class)
        chunk_note_code(mutator, (struct object *)start);
}

static size_t free_thawed_code(struct thread *self) {
    pause_inspection_begin(self);
    for (size_t i = 0; i < all_code.count; i++)
        all_code.items[i]->code.was_frozen = false;
    survey_heal();
    survey_begin("search for frozen frames", SURVEY_OBTAINABLE, NULL);
    survey_visit(note_frozen_code, &self->mutator);
    survey_end();
    size_t frozen_bytes = free_unused_code(self);
    pause_inspection_end(self);
    return frozen_bytes;
}

void sweep_code(struct thread *self, bool is_urgent) {
    pthread_mutex_lock(&records_lock);
    bool is_due =
        is_urgent ? retired_bytes != 0 : retired_bytes > MIN_SWEPT_BYTES && retired_bytes > code_cache_used_bytes() / 4;
    if (is_due)
        retired_bytes = 0;
    pthread_mutex_unlock(&records_lock);
    if (!is_due)
        return;
    world_stop(self);
    size_t frozen_bytes = free_unused_code(self);
    world_resume(self);
    static size_t needed_bytes; /* by continuations, when the heap was last searched */
    if (frozen_bytes > needed_bytes + code_cache.size_bytes / FROZEN_SHARE ||
        (is_urgent && frozen_bytes > needed_bytes))
        needed_bytes = free_thawed_code(self);
}

void write_perf_map(void) {
    SCOPED_FREE char *path = text_format("/tmp/perf-%d.map", getpid()); /* where `perf` looks */
    unlink(path);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    FILE *out = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (out == NULL) {
        warning("cannot write %s: %s", path, strerror(errno));
        return;
    }
    pthread_mutex_lock(&records_lock);
    for (size_t i = 0; i < all_code.count; i++) {
        struct compiled_code *code = all_code.items[i];
        if (has_lost_its_class(code))
            continue;
        fprintf(out, "%tx %x %s::%s%s\n", (ptrdiff_t)code->code.start, code->size_bytes,
                code->code.method->holder->external_name, code->code.method->name->text,
                code->loop_insn == NO_LOOP ? "" : " (loop)");
    }
    pthread_mutex_unlock(&records_lock);
    fclose(out);
}

void sweeper_initialize(void) {
    static struct root_provider provider = {.unload = free_unloaded_code};
    root_provider_register(&provider);
    dependent_invalidate = compiled_code_invalidate;
}
