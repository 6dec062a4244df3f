/* Field layout. References come first, so that they lie together, then the primitives by falling size. Each takes the
 * smallest gap that it fits, as in a buddy allocator, so no object has more than seven bytes of padding in all. */
#include "vm/base/memory.h"
#include "vm/loader/loading/construct.h"
#include "vm/model/metaspace.h"

enum { MASK_BYTES = 64 * sizeof(narrow_ref) };

static uint32_t space_take(struct field_space *space, unsigned size_shift) {
    if (size_shift == OBJECT_ALIGN_SHIFT) {
        space->end_bytes += OBJECT_ALIGN_BYTES;
        return space->end_bytes - OBJECT_ALIGN_BYTES;
    }
    uint32_t offset_bytes = space->holes[size_shift];
    if (offset_bytes != 0) {
        space->holes[size_shift] = 0;
        return offset_bytes;
    }
    offset_bytes = space_take(space, size_shift + 1);
    space->holes[size_shift] = offset_bytes + (1U << size_shift);
    return offset_bytes;
}

/* The order of placing: 0 for references, then 1 to 4 for eight bytes down to one. */
static unsigned rank(const struct field *field) {
    return field->type == TYPE_REF ? 0 : 4 - type_size_shift(field->type);
}

/* Places the fields that have these ACC_STATIC bits after those of `base`, and describes the whole in `layout`. */
static void place(struct class *class, uint16_t static_bit, struct field_space *space, const struct layout *base,
                  struct layout *layout) {
    struct field *end = class->fields + class->field_count + class->injected_count;
    for (unsigned turn = 0; turn <= 4; turn++)
        for (struct field *field = class->fields; field < end; field++)
            if ((field->access & ACC_STATIC) == static_bit && rank(field) == turn) {
                field->offset_bytes = space_take(space, type_size_shift(field->type));
                ASSERT(field->offset_bytes % (1U << type_size_shift(field->type)) == 0);
            }

    size_t far_count = (space->end_bytes - 1) / MASK_BYTES;
    uint64_t *far_masks = far_count == 0 ? NULL : memory_new(far_count * sizeof *far_masks);
    *layout = (struct layout){.ref_mask = base->ref_mask,
                              .base_bytes = space->end_bytes,
                              .traits = base->traits & (LAYOUT_FAR_REFS | LAYOUT_REFERENCE),
                              .reference_kind = base->reference_kind,
                              .far_masks = far_masks};
    if (base->far_masks != NULL)
        memcpy(far_masks, base->far_masks, (base->base_bytes - 1) / MASK_BYTES * sizeof *far_masks);
    for (struct field *field = class->fields; field < end; field++) {
        if ((field->access & ACC_STATIC) != static_bit || field->type != TYPE_REF)
            continue;
        uint64_t bit = (uint64_t)1 << (field->offset_bytes % MASK_BYTES / sizeof(narrow_ref));
        if (field->offset_bytes < MASK_BYTES) {
            layout->ref_mask |= bit;
        } else {
            far_masks[field->offset_bytes / MASK_BYTES - 1] |= bit;
            layout->traits |= LAYOUT_FAR_REFS;
        }
    }
}

static void describe_reference(struct class *const *entry, struct layout *layout) {
    if (entry == &known.reference_class) {
        layout->ref_mask &= ~((uint64_t)1 << (REFERENT_OFFSET / sizeof(narrow_ref)));
        layout->traits |= LAYOUT_REFERENCE;
    } else if (entry == &known.soft_reference_class) {
        layout->reference_kind = REFERENCE_SOFT;
    } else if (entry == &known.weak_reference_class) {
        layout->reference_kind = REFERENCE_WEAK;
    } else if (entry == &known.final_reference_class) {
        layout->reference_kind = REFERENCE_FINAL;
    } else if (entry == &known.phantom_reference_class) {
        layout->reference_kind = REFERENCE_PHANTOM;
    }
}

void class_lay_out_instance(struct class *class, const struct known_class *rows) {
    const struct class *super = class->super;
    struct layout *layout = &layout_table[class->index];
    class->instance_space = super == NULL ? (struct field_space){sizeof(struct object)} : super->instance_space;
    place(class, 0, &class->instance_space, super == NULL ? &(struct layout){0} : &layout_table[super->index], layout);
    class->instance_bytes = layout->base_bytes;
    if (rows != NULL)
        describe_reference(rows->entry, layout);
}

static bool has_statics(const struct class *class) {
    for (uint32_t i = 0; i < class->field_count; i++)
        if (class->fields[i].access & ACC_STATIC)
            return true;
    return false;
}

void class_lay_out_statics(struct class *class) {
    struct class *plain = known.class_class;
    class->mirror_index = plain->index;
    if (!has_statics(class))
        return;
    class->mirror_index = class_index_new(plain, true);
    struct field_space space = plain->instance_space;
    place(class, ACC_STATIC, &space, &layout_table[plain->index], &layout_table[class->mirror_index]);
}

void class_set_holder(struct class *class) {
    struct layout *layout = &layout_table[class->index];
    layout->holder = class->mirror;
    layout->traits |= LAYOUT_UNLOADABLE;
}
