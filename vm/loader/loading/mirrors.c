/* Mirrors: the Class objects, which also hold the static fields. */
#include "vm/loader/loading/mirrors.h"

#include "vm/heap/access.h"
#include "vm/heap/heap.h"
#include "vm/heap/roots.h"
#include "vm/loader/loading/construct.h"
#include "vm/model/metaspace.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/spare_errors.h"
#include "vm/runtime/strings.h"

static bool can_make_mirrors; /* set while there is one thread */

/* JVMS 4.7.2. */
static bool set_constant_values(struct thread *self, const struct class *class, struct handle mirror) {
    const struct classfile *file = class->file;
    for (const struct field *field = class->fields; field < class->fields + class->field_count; field++) {
        unsigned index = field->info->constant_value;
        if (index == 0 || !(field->access & ACC_STATIC))
            continue;
        union value value = {.bits = file->constants[index].bits};
        if (field->type == TYPE_REF) {
            value = value_object(string_intern_symbol(self, pool_text(file, index)));
            if (value.ref == 0)
                return false;
        }
        value_store(&self->mutator, handle_get(mirror), field->offset_bytes, field->type, value);
    }
    return true;
}

static bool mirror_allocate(struct thread *self, struct class *class, struct handle mirror) {
    class_lay_out_statics(class);
    struct object *object = heap_allocate(self, class->mirror_index, 0);
    root_store(mirror.slot, object);
    class->mirror = root_new(class->is_unloadable ? ROOT_CLASS : ROOT_STRONG, object);
    if (object == NULL) {
        throw_heap_exhausted(self);
        return false;
    }
    if (class->is_unloadable)
        class_set_holder(class);
    struct mutator *mutator = &self->mutator;
    FIELD_AT(struct class *, object, known.class_pointer_offset) = class;
    field_store_ref(mutator, object, known.class_loader_offset, loader_object(class->loader));
    field_store_ref(mutator, object, known.class_module_offset, module_object(mutator, class->package->module));
    class->modifiers = (uint16_t)class_modifiers(class);
    if (known.class_modifiers_offset != 0) { /* Else the library asks the VM each time. */
        FIELD_AT(uint16_t, object, known.class_modifiers_offset) = class->modifiers;
        FIELD_AT(bool, object, known.class_is_primitive_offset) = class->type != TYPE_REF;
    }
    if (class->component != NULL)
        field_store_ref(mutator, object, known.class_component_type_offset, class_mirror(class->component));
    return true;
}

bool mirror_create(struct thread *self, struct class *class, struct handle mirror) {
    return !can_make_mirrors || (mirror_allocate(self, class, mirror) && set_constant_values(self, class, mirror));
}

void mirrors_start(struct thread *self) {
    can_make_mirrors = true;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle mirror = handle_new(&scope, NULL);
    for (size_t i = 0; i < registry.permanent_classes.count; i++) {
        struct class *class = registry.permanent_classes.items[i];
        if (!mirror_create(self, class, mirror))
            refuse("the heap is too small to start in; raise -Xmx");
        known_bind(class); /* Its statics have only now been placed. */
    }
}

struct module_update {
    struct mutator *mutator;
    const struct module *module;
};

static void update_module(void *context, struct class *class) {
    const struct module_update *update = context;
    if (class->package->module == update->module)
        field_store_ref(update->mutator, class_mirror(class), known.class_module_offset,
                        module_object(update->mutator, update->module));
}

void mirrors_set_module(struct mutator *mutator, const struct module *module) {
    classes_visit(update_module, &(struct module_update){mutator, module});
}

/* Adds the edge that keeps the mirror alive: see registry.h. */
static void keep_mirror(struct mutator *mutator, const struct class *class) {
    struct object *mirror = class_mirror(class);
    if (class->component != NULL) {
        field_store_ref(mutator, class_mirror(class->component), known.class_array_offset, mirror);
    } else if (class->dies_with_loader) {
        struct object *loader = loader_object(class->loader);
        field_store_ref(mutator, mirror, known.class_kept_offset,
                        field_load_ref(mutator, loader, known.loader_classes_offset));
        field_store_ref(mutator, loader, known.loader_classes_offset, mirror);
    }
}

void class_publish(struct mutator *mutator, struct class *class) {
    ASSERT(loaders_are_locked() && !class->is_published);
    class->is_published = true;
    registry.loaded_count += class->file != NULL;
    if (class->is_unloadable) {
        keep_mirror(mutator, class);
        VECTOR_PUSH(&registry.unloadable_classes, class);
    } else {
        VECTOR_PUSH(&registry.permanent_classes, class);
    }
}

void class_discard(struct class *class) {
    ASSERT(loaders_are_locked() && !class->is_published);
    if (!class->is_unloadable) {
        narrow_ref *strong = class->mirror;
        class->mirror = root_new(ROOT_CLASS, class_mirror(class));
        root_free(strong);
        metaspace_remove(class);
        class->is_unloadable = true;
        metaspace_add(class);
    }
    VECTOR_PUSH(&registry.unloadable_classes, class);
}
