#include "common/worklist.h"

enum { SUMMARY_SHIFT = BITMAP_WORD_SHIFT + 6, REFILL_ITEMS = 512 };

static uint64_t capacity_items = 64 * KB;
uint64_t worklist_overflow_count;

const struct flag worklist_flags[] = {
    {"MarkStackSize", FLAG_SIZE, &capacity_items, "entries in a work list; a small one forces overflow", 1, 512 * MB},
    {NULL},
};

void worklist_initialize(struct worklist *list) {
    work_item *base = gc_host->side_table_new((capacity_items + WORKLIST_HEADROOM) * sizeof *base);
    *list = (struct worklist){base, base, base + capacity_items, base, .spill_first = SIZE_MAX};
}

void worklist_spill(struct worklist *list, struct object *object) {
    if (list->spilled_words == NULL) {
        list->spilled = bitmap_new();
        list->spilled_words = heap_table_new(SUMMARY_SHIFT, sizeof(uint64_t));
    }
    size_t word = (uintptr_t)object >> BITMAP_WORD_SHIFT;
    bitmap_set(list->spilled, object);
    list->spilled_words[word / 64] |= 1ULL << word % 64;
    list->spill_first = MIN(list->spill_first, word / 64);
    list->spill_last = MAX(list->spill_last, word / 64);
}

bool worklist_refill(struct worklist *list) {
    list->top = list->bottom = list->base;
    const work_item *enough = list->base + MIN((capacity_items + 1) / 2, REFILL_ITEMS);
    while (list->spill_first <= list->spill_last && list->top < enough) {
        uint64_t *summary = &list->spilled_words[list->spill_first];
        if (*summary == 0) {
            list->spill_first++;
            continue;
        }
        size_t word = list->spill_first * 64 + __builtin_ctzll(*summary);
        *summary &= *summary - 1;
        for (uint64_t bits = list->spilled.words[word]; bits != 0; bits &= bits - 1)
            *list->top++ = work_item_of(ref_decode(word * 64 + __builtin_ctzll(bits)), 0);
        list->spilled.words[word] = 0;
    }
    if (list->top == list->base) {
        list->spill_first = SIZE_MAX;
        list->spill_last = 0;
        return false;
    }
    __atomic_fetch_add(&worklist_overflow_count, list->top - list->base, __ATOMIC_RELAXED);
    return true;
}

void worklist_clear(struct worklist *list) {
    while (worklist_refill(list))
        continue;
}
