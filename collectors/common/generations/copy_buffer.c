#include "common/generations/copy_buffer.h"

#include "common/assertions.h"
#include "common/copier.h"

enum {
    BUFFER_BYTES = 32 * KB,
    BUFFERS_PER_WORKER = 16, /* at least, in the survivor space: each worker leaves part of its last one unused */
    LARGE_DIVISOR = 8,       /* an object is large if it would take more than this part of a buffer */
};

void copy_buffer_retire(struct copier *self, enum copy_buffer_kind kind) {
    struct copy_buffer *buffer = &self->buffers[kind];
    if (buffer->start == NULL)
        return;
    ASSERT(buffer->start <= buffer->top && buffer->top <= buffer->limit);
    struct extent used = {buffer->start, buffer->top}, unused = {buffer->top, buffer->limit};
    self->to_old_bytes += kind & COPY_TO_OLD ? extent_bytes(used) : 0;
    self->plan.source.give_back(kind & COPY_TO_OLD, used, unused);
    *buffer = (struct copy_buffer){NULL};
}

bool copy_buffer_refill(struct copier *self, enum copy_buffer_kind *kind, size_t size_bytes) {
    size_t wanted_bytes = BUFFER_BYTES;
    if (team_size() > 1) {
        size_t share_bytes = self->plan.survivor_bytes / (BUFFERS_PER_WORKER * team_size());
        wanted_bytes = align_up(MIN(BUFFER_BYTES, share_bytes), CACHE_LINE_BYTES);
        if (size_bytes > wanted_bytes / LARGE_DIVISOR) {
            *kind |= COPY_ONE_OBJECT;
            wanted_bytes = size_bytes;
        }
    }
    copy_buffer_retire(self, *kind);
    struct extent taken = self->plan.source.take(*kind & COPY_TO_OLD, size_bytes, MAX(size_bytes, wanted_bytes));
    self->buffers[*kind] = (struct copy_buffer){.start = taken.start, .top = taken.start, .limit = taken.end};
    return taken.start != NULL;
}
