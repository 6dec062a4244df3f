/* The unit of planning is the chunk: the objects that start in one stay together. Leading chunks with no holes are
 * the dense prefix. It does not move, and those of its chunks that point only into it are not even read. */
#include "common/compactor.h"

#include "common/array.h"
#include "common/cards.h"
#include "common/marker.h"
#include "common/team.h"

enum { CHUNK_WORDS = CHUNK_BYTES / BITMAP_WORD_SPAN_BYTES, TASK_BYTES = 128 * KB };

/* Consecutive chunks that one worker slides. */
struct task {
    char *first, *end;     /* its first object, and the end of its last chunk */
    char *destination_end; /* NULL if nothing moves */
    bool is_done;          /* release: pairs with the acquire in `is_vacated`, after which its memory is overwritten */
};

/* All that gives a new address. Passed by value, so that it stays in registers. */
struct forwarding {
    struct bitmap marks;
    narrow_ref *offsets; /* for each bitmap word, where its first marked word would go if it went with its chunk */
    narrow_ref prefix_end;
};

static struct forwarding forwarding;
static struct chunk_summary *summaries;
static narrow_ref *crossings;
static ARRAY(struct task) tasks;
static size_t next_task;

size_t compactor_mark(void) {
    if (summaries == NULL) {
        forwarding = (struct forwarding){bitmap_new(), heap_table_new(BITMAP_WORD_SHIFT, sizeof(narrow_ref))};
        summaries = heap_table_new(CHUNK_SHIFT, sizeof *summaries);
    }
    return marker_mark_heap(forwarding.marks, summaries);
}

ALWAYS_INLINE narrow_ref new_address(const struct forwarding *table, narrow_ref ref) {
    return table->offsets[ref / 64] + __builtin_popcountll(table->marks.words[ref / 64] & ((1ULL << ref % 64) - 1));
}

ALWAYS_INLINE void update(void *context, narrow_ref *slot) {
    const struct forwarding *table = context;
    if (*slot >= table->prefix_end) /* Null is not. */
        *slot = new_address(table, *slot);
}

static struct chunk_summary *summary_of(const char *address) {
    return &summaries[(uintptr_t)address >> CHUNK_SHIFT];
}

static char *chunk_end(const char *address) {
    return (char *)align_down((uintptr_t)address, CHUNK_BYTES) + CHUNK_BYTES;
}

/* A walk through the chunks goes from here to `next_position`, and so is never inside a live object. */
static char *next_position(const char *position) {
    narrow_ref overhang_end = summary_of(position)->overhang_end;
    return overhang_end != 0 ? (char *)ref_decode(overhang_end) : chunk_end(position);
}

static size_t live_bytes_from(char *position) {
    const uint64_t *words = bitmap_word(forwarding.marks, chunk_end(position) - CHUNK_BYTES);
    size_t marked_words = 0;
    for (size_t i = 0; i < CHUNK_WORDS; i++)
        marked_words += __builtin_popcountll(words[i]);
    /* The marks before `position` are an earlier object's, and the last object's overhang is this chunk's. */
    return marked_words * OBJECT_ALIGN_BYTES + (size_t)(next_position(position) - position) - CHUNK_BYTES;
}

static void fill_offsets(char *position, char *destination) {
    size_t first_word = (uintptr_t)(chunk_end(position) - CHUNK_BYTES) >> BITMAP_WORD_SHIFT;
    narrow_ref offset = ref_encode((struct object *)(destination - (uintptr_t)position % CHUNK_BYTES));
    for (size_t word = first_word; word < first_word + CHUNK_WORDS; word++) {
        forwarding.offsets[word] = offset;
        offset += __builtin_popcountll(forwarding.marks.words[word]);
    }
}

static bool has_no_hole(char *position, size_t live_bytes) {
    char *end = MIN(position + live_bytes, chunk_end(position));
    return position + live_bytes == next_position(position) ||
           bitmap_next_clear(forwarding.marks, position, end) == end;
}

/* The ranges as they are filled. */
struct filling {
    struct compaction_range *shared; /* takes the next small objects; NULL at first */
    struct compaction_range *unused, *end;
};

/* At worst, objects go to the start of their own range. */
static char *place(struct filling *filling, size_t size_bytes, bool is_alone) {
    struct compaction_range *target = is_alone ? filling->unused++ : filling->shared;
    while (!is_alone && (target == NULL || size_bytes > (size_t)(target->limit - target->top)))
        target = filling->shared = filling->unused++;
    target->is_alone = is_alone;
    target->top += size_bytes;
    while (filling->unused < filling->end && filling->unused->start < target->top)
        filling->unused++;
    return target->top - size_bytes;
}

/* Gives every chunk its destination and its task, and each range its new top. Returns the bytes that will move. */
static size_t plan(struct compaction_range *ranges, size_t range_count) {
    struct filling filling = {NULL, ranges, ranges + range_count};
    char *prefix_end = ranges->start;
    size_t moving_bytes = 0;
    bool is_in_prefix = true;
    tasks.count = next_task = 0;
    for (struct compaction_range *range = ranges; range < filling.end; range++) {
        struct compaction_range before = *range;
        *range = (struct compaction_range){before.start, before.start, before.limit};
        size_t task_bytes = TASK_BYTES;
        for (char *position = before.start; position < before.top; position = next_position(position)) {
            if (summary_of(position)->reach == 0)
                continue;
            size_t live_bytes = live_bytes_from(position);
            char *destination = place(&filling, live_bytes, before.is_alone);
            if (task_bytes >= TASK_BYTES) {
                ARRAY_PUSH(&tasks, (struct task){position});
                task_bytes = 0;
            }
            struct task *task = &tasks.items[tasks.count - 1];
            task->end = chunk_end(position);
            task_bytes += live_bytes;
            is_in_prefix = is_in_prefix && position == destination && has_no_hole(position, live_bytes);
            if (is_in_prefix) {
                prefix_end = position + live_bytes;
            } else {
                fill_offsets(position, destination);
                task->destination_end = destination + live_bytes;
                moving_bytes += destination != position ? live_bytes : 0;
            }
        }
    }
    forwarding.prefix_end = ref_encode((struct object *)prefix_end);
    return moving_bytes;
}

enum step { STEP_UPDATE = 1, STEP_MOVE = 2 };

/* Takes the live objects that start between `position` and the end of its chunk, a run of neighbours at a time. */
ALWAYS_INLINE void slide_chunk(struct forwarding table, char *position, char *destination, enum step steps) {
    const struct layout *layouts = gc_host->layouts;
    narrow_ref *map = crossings;
    char *end = chunk_end(position), *last_end = next_position(position);
    for (char *run = position, *run_end; (run = bitmap_next_set(table.marks, run, end)) < end; run = run_end) {
        run_end = bitmap_next_clear(table.marks, run, end);
        for (char *next = run; (steps & STEP_UPDATE) && next < run_end;) {
            struct object *object = (struct object *)next;
            const struct layout *layout = layout_of(layouts, object);
            size_t size_bytes = layout_object_bytes(layout, object);
            if (map != NULL)
                crossing_map_record(map, destination + (next - run), size_bytes);
            next += size_bytes;
            if (UNLIKELY(layout->traits & LAYOUT_REFERENCE))
                update(&table, referent_slot(object));
            layout_scan(layout, object, update, &table);
        }
        size_t run_bytes = (size_t)((run_end == end ? last_end : run_end) - run);
        if ((steps & STEP_MOVE) && destination != run)
            object_copy(destination, run, run_bytes);
        destination += run_bytes;
    }
}

static bool points_only_into_prefix(char *position) {
    return summary_of(position)->reach < forwarding.prefix_end;
}

ALWAYS_INLINE void slide_task(const struct task *task, enum step steps) {
    for (char *position = task->first; position < task->end; position = next_position(position)) {
        narrow_ref ref = ref_encode((struct object *)position);
        bool stays = ref < forwarding.prefix_end;
        if (stays ? !(steps & STEP_UPDATE) || points_only_into_prefix(position) : summary_of(position)->reach == 0)
            continue;
        slide_chunk(forwarding, position, stays ? position : (char *)ref_decode(new_address(&forwarding, ref)), steps);
    }
}

/* True if no earlier task still has objects where this one's are going. All tasks before `*undone` are done. */
static bool is_vacated(const struct task *task, const struct task **undone) {
    while (*undone < task && __atomic_load_n(&(*undone)->is_done, __ATOMIC_ACQUIRE))
        (*undone)++;
    return *undone == task || (*undone)->first >= task->destination_end;
}

/* Tasks are taken in order, so the first that is not done never waits. One that must wait updates its slots first. */
static void slide_tasks(void *context, unsigned worker) {
    (void)context, (void)worker;
    const struct task *undone = tasks.items;
    for (size_t index, end; team_claim(&next_task, tasks.count, 1, &index, &end);) {
        struct task *task = &tasks.items[index];
        if (is_vacated(task, &undone)) {
            slide_task(task, STEP_UPDATE | STEP_MOVE);
        } else {
            slide_task(task, STEP_UPDATE);
            for (unsigned rounds = 0; !is_vacated(task, &undone);)
                team_wait(&rounds);
            slide_task(task, STEP_MOVE);
        }
        __atomic_store_n(&task->is_done, true, __ATOMIC_RELEASE);
    }
}

static void clear_marks(void) {
    for (const struct task *task = tasks.items; task < tasks.items + tasks.count; task++) {
        for (char *position = task->first, *next; position < task->end; position = next) {
            next = next_position(position);
            if (summary_of(position)->reach != 0) {
                bitmap_clear_range(forwarding.marks, position, next);
                *summary_of(position) = (struct chunk_summary){0};
            }
        }
    }
}

void compactor_slide(struct compaction_range *ranges, size_t range_count, narrow_ref *crossing_map) {
    gc_host->phase("Plan");
    gc_host->work->copied_bytes += plan(ranges, range_count);
    gc_host->phase("Compact");
    roots_scan(ROOTS_ALL, update, &forwarding);
    crossings = crossing_map;
    team_run(slide_tasks, NULL);
    clear_marks();
}
