/* The start and end of a copying collection, and the steps that are too rare to be inline. */
#include "common/copier.h"

#include "common/array.h"
#include "common/assertions.h"
#include "common/fast/copy_loop.h"

struct copier *copiers;
struct remembered_set copiers_remembered_set;

static size_t last_copied_bytes;
static enum copy_mode present_mode; /* changed only while the leader is alone */

/* The buffer that now has room, or COPY_BUFFER_KINDS. What the survivor space cannot take is promoted. */
static enum copy_buffer_kind find_room(struct copier *self, enum copy_buffer_kind kind, size_t size_bytes) {
    if (kind == COPY_TO_SURVIVOR) {
        if (copy_buffer_refill(self, &kind, size_bytes))
            return kind;
        if (size_bytes <= CARD_BYTES) /* It is full even for a small object: stop asking. */
            self->plan.threshold = 0;
        kind = COPY_TO_OLD;
        if (copy_buffer_has_room(&self->buffers[kind], size_bytes))
            return kind;
    }
    return !self->has_failed && copy_buffer_refill(self, &kind, size_bytes) ? kind : COPY_BUFFER_KINDS;
}

/* The object is forwarded to itself, and scanned where it is. So the trace still finishes with every slot right. */
static struct object *leave_in_place(struct copier *self, narrow_ref *slot, union copier_header header,
                                     enum copy_mode mode) {
    struct object *object = ref_decode(*slot);
    union copier_header self_forwarded = {{header.fields.status | STATUS_SELF_FORWARDED, header.fields.hash}};
    self->has_failed = true;
    bool is_ours = copier_claim(object, &header, self_forwarded);
    copier_forward(self, slot, header, mode);
    if (!is_ours)
        return NULL;
    self->plan.note_failure(object);
    return object;
}

struct object *copier_evacuate_slowly(struct copier *self, narrow_ref *slot, union copier_header header,
                                      size_t size_bytes, enum copy_mode mode) {
    struct object *object = ref_decode(*slot);
    enum copy_buffer_kind kind =
        find_room(self, copier_promotes(self, object, header, mode) ? COPY_TO_OLD : COPY_TO_SURVIVOR, size_bytes);
    return kind != COPY_BUFFER_KINDS ? copier_copy(self, slot, object, header, size_bytes, kind, mode)
                                     : leave_in_place(self, slot, header, mode);
}

void copier_visit(struct copier *self, narrow_ref *slot) {
    copier_visit_in_mode(self, slot, present_mode);
}

ALWAYS_INLINE void visit_root(void *tracer, narrow_ref *slot) {
    copier_visit_in_mode(copier_of(tracer), slot, (present_mode & COPY_BY_TABLE) | COPY_ROOT);
}

void copier_visit_root(struct copier *self, narrow_ref *slot) {
    if (steps_are_recorded())
        steps_visit(&self->tracer, slot, visit_root);
    else
        visit_root(&self->tracer, slot);
}

/* Only objects can spill from a full work list, so a slot that finds it full is visited at once. */
ALWAYS_INLINE void push_slot(struct copier *self, narrow_ref *slot, enum copy_mode mode) {
    work_item *top = self->tracer.grey.top;
    if (LIKELY(top < self->tracer.grey.limit)) {
        *top = (uintptr_t)slot;
        self->tracer.grey.top = top + copier_needs_visit(self, *slot, mode); /* No branch: it could not be predicted. */
    } else if (copier_needs_visit(self, *slot, mode)) {
        copier_visit(self, slot);
    }
}

ALWAYS_INLINE void push_slot_by_range(void *tracer, narrow_ref *slot) {
    push_slot(copier_of(tracer), slot, 0);
}

ALWAYS_INLINE void push_slot_by_table(void *tracer, narrow_ref *slot) {
    push_slot(copier_of(tracer), slot, COPY_BY_TABLE);
}

void copier_scan(struct copier *self, work_item item) {
    const struct layout *layout = layout_of(self->layouts, work_item_object(item));
    if (present_mode & COPY_BY_TABLE)
        tracer_scan_item(&self->tracer, layout, item, push_slot_by_table);
    else
        tracer_scan_item(&self->tracer, layout, item, push_slot_by_range);
}

/* This spares the first pause the look at the machine, and some page faults. */
void copiers_prepare(void) {
    if (copiers != NULL)
        return;
    copiers = gc_host->side_table_new(team_size() * sizeof *copiers);
    for (unsigned i = 0; i < team_size(); i++) {
        tracer_initialize(&copiers[i].tracer, false);
        prefault(copiers[i].tracer.grey.base, WORKLIST_HEADROOM * sizeof(work_item));
    }
    remembered_set_initialize(&copiers_remembered_set);
}

static bool nothing_is_grey(void) {
    for (const struct copier *self = copiers; self < copiers + team_size(); self++)
        if (!worklist_is_empty(&self->tracer.grey))
            return false;
    return true;
}

struct copier *copiers_begin(const struct copy_plan *plan) {
    copiers_prepare();
    ASSERT(nothing_is_grey() && plan->threshold <= STATUS_AGE_MAX);
    copiers_remembered_set.count = 0;
    present_mode = plan->fates != NULL ? COPY_BY_TABLE : 0;
    for (unsigned i = 0; i < team_size(); i++)
        copiers[i] = (struct copier){.tracer = copiers[i].tracer, .plan = *plan, .layouts = gc_host->layouts};
    return &copiers[0];
}

static void visit_slot(void *tracer, narrow_ref *slot) {
    copier_visit(copier_of(tracer), slot);
}

static void visit_and_record(void *tracer, narrow_ref *slot) {
    steps_visit(tracer, slot, visit_slot);
}

/* The algorithm as copier.h gives it, for a watched run. A copy is reported as black once the slots that its scan
 * pushed have all been visited. The last of those is the lowest on the stack. */
static void drain_plainly(struct copier *self) {
    struct scanned {
        const struct object *copy;
        const work_item *lowest;
    };
    static ARRAY(struct scanned) scanned;
    struct worklist *list = &self->tracer.grey;
    while (list->top != list->bottom || worklist_refill(list)) {
        work_item item = *--list->top;
        const work_item *place = list->top;
        bool is_last = scanned.count > 0 && scanned.items[scanned.count - 1].lowest == place;
        scanned.count -= is_last;
        if (work_item_is_slot(item)) {
            visit_and_record(&self->tracer, (narrow_ref *)item);
            if (is_last)
                RECORD_GC_STEP(GC_STEP_BLACK, .object = scanned.items[scanned.count].copy);
            continue;
        }
        copier_scan(self, item);
        if (list->top == place)
            RECORD_GC_STEP(GC_STEP_BLACK, .object = work_item_object(item));
        else
            ARRAY_PUSH(&scanned, (struct scanned){work_item_object(item), place});
    }
}

void copiers_copy_reachable(void) {
    if (steps_are_recorded()) {
        do
            drain_plainly(&copiers[0]);
        while (remembered_set_scan_batch(&copiers_remembered_set, visit_and_record, &copiers[0].tracer));
    } else if (!copy_loop_try_alone(last_copied_bytes)) {
        present_mode |= COPY_SHARED;
        copy_loop_on_team();
        present_mode &= ~COPY_SHARED;
    }
    ASSERT(nothing_is_grey() && copiers_remembered_set.cursor >= copiers_remembered_set.count);
}

static void complete(void *tracer) {
    if (steps_are_recorded())
        drain_plainly(copier_of(tracer));
    else
        copy_loop_drain(copier_of(tracer));
}

void copiers_process_references(struct liveness liveness) {
    for (unsigned i = 1; i < team_size(); i++)
        tracer_adopt_references(&copiers[0].tracer, &copiers[i].tracer);
    liveness.complete = complete;
    tracer_process_references(&copiers[0].tracer, liveness);
}

struct copy_totals copiers_end(void) {
    ASSERT(nothing_is_grey());
    struct copy_totals totals = {0};
    for (struct copier *self = copiers; self < copiers + team_size(); self++) {
        for (enum copy_buffer_kind kind = 0; kind < COPY_BUFFER_KINDS; kind++)
            copy_buffer_retire(self, kind);
        totals.copied_bytes += self->to_old_bytes;
        totals.promoted_bytes += self->to_old_bytes - self->old_to_old_bytes;
        for (unsigned age = 0; age < AGE_COUNT; age++) {
            totals.bytes_by_age[age] += self->bytes_by_age[age];
            totals.survivor_bytes += self->bytes_by_age[age];
        }
    }
    totals.copied_bytes += totals.survivor_bytes;
    last_copied_bytes = totals.copied_bytes;
    gc_host->work->copied_bytes += totals.copied_bytes;
    gc_host->work->promoted_bytes += totals.promoted_bytes;
    return totals;
}
