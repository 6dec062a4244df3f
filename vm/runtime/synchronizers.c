/* A lock knows its owner, but a thread does not know its locks, so this searches the heap. */
#include "vm/runtime/synchronizers.h"

#include "vm/heap/access.h"
#include "vm/instruments/survey.h"
#include "vm/library/known.h"
#include "vm/runtime/objects.h"

struct search {
    struct mutator *mutator;
    synchronizer_visitor *visit;
    void *context;
};

static void consider(void *context, enum byte_class kind, char *start, __attribute__((unused)) size_t size_bytes) {
    const struct search *search = context;
    struct object *object = (struct object *)start;
    if (kind != BYTES_LIVE || !class_is_subtype(object_class(object), known.synchronizer_class))
        return;
    struct object *owner = field_load_ref(search->mutator, object, known.synchronizer_owner_offset);
    if (owner != NULL)
        search->visit(search->context, object, owner);
}

void synchronizers_visit(struct mutator *mutator, synchronizer_visitor *visit, void *context) {
    if (known.synchronizer_class == NULL) /* not loaded yet */
        return;
    survey_heal();
    survey_begin("a search for locked synchronizers", SURVEY_LIVE, NULL);
    survey_visit(consider, &(struct search){mutator, visit, context});
    survey_end();
}
