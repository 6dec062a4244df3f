/* Packing and unpacking take the same path through a frame's slots, led by its reference map. */
#include "vm/runtime/packed_frames.h"

#include "vm/heap/access.h"

/* An address in user space leaves the top of a word free. */
enum { PC_BITS = 47 };

struct transfer {
    struct packed_frames packed;
    union value *slot;       /* the first that is still to be moved */
    struct mutator *mutator; /* the rest are for unpacking */
    struct object *references;
    bool takes_references;
    bool is_plain; /* the collector need not see those loads and stores */
};

/* Threads keep stopping at the same few sites, so the search for one starts with a guess, which is shared by the pcs of
 * one hash. Relaxed: a guess is checked, so any value will do. */
ALWAYS_INLINE const struct site *find_site(const struct code *code, const char *pc) {
    static uint32_t guesses[2048];
    uint32_t *guess = &guesses[((uintptr_t)pc ^ (uintptr_t)pc >> 11) % COUNT_OF(guesses)];
    uint32_t index = __atomic_load_n(guess, __ATOMIC_RELAXED), offset_bytes = (uint32_t)(pc - code->start);
    if (LIKELY(index < code->site_count && code->sites[index].offset_bytes <= offset_bytes &&
               (index + 1 == code->site_count || code->sites[index + 1].offset_bytes > offset_bytes)))
        return &code->sites[index];
    const struct site *site = code_site_at(code, pc);
    __atomic_store_n(guess, (uint32_t)(site - code->sites), __ATOMIC_RELAXED);
    return site;
}

ALWAYS_INLINE union value *end_of_values(struct frame_anchor frame, const struct site *site, union value *callee) {
    return site->idle_from != 0 ? frame.slots + site->idle_from : callee - FRAME_HEADER_SLOTS;
}

ALWAYS_INLINE void pack_words_before(struct transfer *transfer, const union value *end) {
    for (; transfer->slot < end; transfer->slot++)
        *transfer->packed.words++ = transfer->slot->bits;
}

ALWAYS_INLINE void pack_reference(void *context, narrow_ref *slot) {
    struct transfer *transfer = context;
    pack_words_before(transfer, (union value *)slot);
    *transfer->packed.references++ = transfer->slot++->ref;
}

ALWAYS_INLINE void pack_class(void *context, struct class *class) {
    struct transfer *transfer = context;
    *transfer->packed.references++ = ref_encode(class_mirror(class));
}

struct frame_anchor frames_pack(struct frame_anchor top, union value *callee, struct packed_frames *out,
                                size_t *frame_count) {
    struct transfer transfer = {*out};
    struct frame_anchor frame = top;
    size_t count = 0;
    for (const struct code *code; (code = frame_code(frame)) != NULL; frame = frame_caller(frame), count++) {
        *transfer.packed.words++ = (uintptr_t)frame.pc | (uint64_t)(callee - frame.slots) << PC_BITS;
        if (frame_is_compiled(frame))
            code_note_frozen(code);
        else
            *transfer.packed.words++ = (uintptr_t)code;
        transfer.slot = frame.slots;
        const struct site *site = find_site(code, frame.pc);
        frame_visit_roots(frame, code, site, pack_reference, pack_class, &transfer);
        ASSERT(transfer.slot <= end_of_values(frame, site, callee));
        pack_words_before(&transfer, end_of_values(frame, site, callee));
        callee = frame.slots;
    }
    *out = transfer.packed;
    *frame_count = count;
    return frame;
}

ALWAYS_INLINE const char *pc_in(uint64_t word) {
    return (const char *)(word & ((1ULL << PC_BITS) - 1));
}

void frames_note_code(const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (code_cache_contains(pc_in(words[i])) && code_cache_find(pc_in(words[i])) != NULL)
            code_note_frozen(code_cache_find(pc_in(words[i])));
}

ALWAYS_INLINE void unpack_words_before(struct transfer *transfer, const union value *end) {
    for (; transfer->slot < end; transfer->slot++)
        transfer->slot->bits = *transfer->packed.words++;
}

/* One that is taken is cleared, or it would keep alive what the running frames let go. */
ALWAYS_INLINE struct object *next_reference(struct transfer *transfer) {
    if (transfer->is_plain) {
        narrow_ref value = *transfer->packed.references;
        __atomic_store_n(transfer->packed.references++, 0, __ATOMIC_RELAXED); /* A marker may be reading it. */
        return ref_decode(value);
    }
    size_t offset_bytes = (size_t)((char *)transfer->packed.references++ - (char *)transfer->references);
    struct object *object = field_load_ref(transfer->mutator, transfer->references, offset_bytes);
    if (transfer->takes_references)
        field_store_ref(transfer->mutator, transfer->references, offset_bytes, NULL);
    return object;
}

ALWAYS_INLINE void unpack_reference(void *context, narrow_ref *slot) {
    struct transfer *transfer = context;
    unpack_words_before(transfer, (union value *)slot);
    *transfer->slot++ = value_object(next_reference(transfer));
}

ALWAYS_INLINE void skip_class(void *context, __attribute__((unused)) struct class *class) {
    next_reference(context);
}

ALWAYS_INLINE struct frame_anchor read_anchor(uint64_t word, union value *callee) {
    return (struct frame_anchor){callee - (word >> PC_BITS), pc_in(word)};
}

ALWAYS_INLINE struct frame_anchor unpack(struct unpacking *unpacking, size_t max_count, struct frame_anchor mark,
                                         bool is_plain) {
    struct transfer transfer = {unpacking->next, .mutator = unpacking->mutator, .references = unpacking->references,
                                .takes_references = unpacking->takes_references, .is_plain = is_plain};
    union value *callee = unpacking->callee;
    const struct frame_anchor top = read_anchor(*transfer.packed.words++, callee);
    for (struct frame_anchor frame = top, caller; frame.slots != mark.slots; frame = caller) {
        const struct code *code =
            frame_is_compiled(frame) ? code_cache_find(frame.pc) : (const struct code *)*transfer.packed.words++;
        transfer.slot = frame.slots;
        const struct site *site = find_site(code, frame.pc);
        frame_visit_roots(frame, code, site, unpack_reference, skip_class, &transfer);
        unpack_words_before(&transfer, end_of_values(frame, site, callee));
        callee = frame.slots;
        bool is_last = --max_count == 0 || transfer.packed.words == unpacking->words_end;
        caller = is_last ? mark : read_anchor(*transfer.packed.words++, callee);
        frame_link_call(frame, code, caller);
    }
    unpacking->next = transfer.packed;
    unpacking->callee = callee;
    return top;
}

struct frame_anchor frames_unpack(struct unpacking *unpacking, size_t max_count, struct frame_anchor mark) {
    if (unpacking->takes_references && (heap_barriers.kinds & ~(BARRIER_CARD_MARK | BARRIER_CROSS_REGION)) == 0)
        return unpack(unpacking, max_count, mark, true);
    return unpack(unpacking, max_count, mark, false);
}
