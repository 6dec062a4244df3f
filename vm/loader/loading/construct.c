/* Building the records of classes, array classes and primitive classes. */
#include "vm/loader/loading/construct.h"

#include "vm/base/memory.h"
#include "vm/classfile/opcodes.h"
#include "vm/code/code.h"
#include "vm/loader/options.h"
#include "vm/model/dispatch.h"
#include "vm/model/metaspace.h"

/* Takes over a use of `name`. */
static struct class *record_new(const struct symbol *name, struct loader *loader, struct package *package) {
    struct arena arena = {0};
    struct class *class = ARENA_ARRAY(&arena, struct class, 1);
    class->arena = arena;
    class->name = name;
    class->loader = loader;
    class->package = package;
    class->type = TYPE_REF;
    class->dispatch_cache = dispatch_cache_empty;
    class->dies_with_loader = true;
    class->index = class_index_new(class, false);
    return class;
}

/* `has_suffix`: the last '+' starts a hidden class's suffix, which Java spells with a slash. */
static void set_external_name(struct class *class, bool has_suffix) {
    char *text = arena_copy(&class->arena, class->name->text, class->name->length + 1);
    for (char *letter = text; *letter != '\0'; letter++)
        if (*letter == '/')
            *letter = '.';
    if (has_suffix)
        *strrchr(text, '+') = '/';
    class->external_name = text;
}

static void inherit(struct class *class, struct class *super) {
    class->super = super;
    class->depth = super->depth + 1;
    memcpy(class->display, super->display, sizeof class->display);
    class->supertype_bits = super->supertype_bits;
}

/* Where supertypes share a spare slot, the nearest keeps it. */
static void enter_in_display(struct class *class, bool has_own_slot) {
    class->is_in_display = has_own_slot;
    class->display_slot = has_own_slot ? class->depth : DISPLAY_DEPTH + class->index % DISPLAY_SPARES;
    for (uint32_t i = class->interface_count; i-- > 0;) {
        class->display[class->interfaces[i]->display_slot] = class->interfaces[i];
        class->supertype_bits |= class_bit(class->interfaces[i]);
    }
    class->display[class->display_slot] = class;
    class->supertype_bits |= has_own_slot ? 0 : class_bit(class);
}

static void add_interface(struct class *class, struct class *interface) {
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (class->interfaces[i] == interface)
            return;
    class->interfaces[class->interface_count++] = interface;
}

static void add_inherited_interfaces(struct class *class, const struct class *from) {
    for (uint32_t i = 0; i < from->interface_count; i++)
        add_interface(class, from->interfaces[i]);
}

static void collect_interfaces(struct class *class, struct class *const *direct, uint32_t direct_count) {
    if (direct_count == 0) {
        class->interfaces = class->super->interfaces;
        class->interface_count = class->super->interface_count;
        return;
    }
    size_t capacity = direct_count + class->super->interface_count;
    for (uint32_t i = 0; i < direct_count; i++)
        capacity += direct[i]->interface_count;
    class->interfaces = ARENA_ARRAY(&class->arena, struct class *, capacity);
    memcpy(class->interfaces, direct, direct_count * sizeof *direct);
    class->interface_count = class->direct_interface_count = direct_count;
    for (uint32_t i = 0; i < direct_count; i++)
        add_inherited_interfaces(class, direct[i]);
    add_inherited_interfaces(class, class->super);
}

static void add_fields(struct class *class, const struct known_class *rows) {
    static const struct known_member *none[1];
    const struct known_member **members = rows == NULL ? none : rows->members;
    for (size_t i = 0; members[i] != NULL; i++)
        class->injected_count += known_member_is_injected(members[i]);
    class->field_count = class->file->field_count;
    class->fields = ARENA_ARRAY(&class->arena, struct field, class->field_count + class->injected_count);

    struct field *field = class->fields;
    for (const struct field_info *info = class->file->fields; field < class->fields + class->field_count; info++)
        *field++ = (struct field){class,
                                  info,
                                  info->member.name,
                                  info->member.descriptor,
                                  .access = info->member.access,
                                  .type = type_of_letter(info->member.descriptor->text[0])};
    for (size_t i = 0; members[i] != NULL; i++)
        if (known_member_is_injected(members[i]))
            *field++ = (struct field){class,
                                      NULL,
                                      symbol_of(members[i]->name),
                                      symbol_of(members[i]->descriptor),
                                      .access = ACC_PRIVATE,
                                      .type = type_of_letter(members[i]->descriptor[0])};
}

static void describe_arguments(struct method *method) {
    /* The receiver goes first even in a static method, which starts after it. */
    uint8_t types[1 + UINT8_MAX] = {TYPE_REF};
    size_t count = 1;
    const char *type = method->descriptor->text + 1;
    for (; *type != ')'; type = descriptor_skip(type)) {
        CHECK(count < sizeof types);
        types[count++] = type_of_letter(*type);
    }
    size_t first = method->access & ACC_STATIC ? 1 : 0;
    method->argument_count = (uint16_t)(count - first);
    method->argument_types = arena_copy(&method->holder->arena, types + first, count - first);
    method->result_type = type_of_letter(type[1]);
}

static void add_methods(struct class *class) {
    class->method_count = class->file->method_count;
    class->methods = ARENA_ARRAY(&class->arena, struct method, class->method_count);
    for (uint32_t i = 0; i < class->method_count; i++) {
        const struct method_info *info = &class->file->methods[i];
        struct method *method = &class->methods[i];
        *method = (struct method){.holder = class,
                                  .info = info,
                                  .name = info->member.name,
                                  .descriptor = info->member.descriptor,
                                  .access = info->member.access};
        method_set_first_code(method);
        describe_arguments(method);
        if (class_is_interface(class) && !(method->access & (ACC_ABSTRACT | ACC_STATIC)))
            class->has_default_methods = true;
    }
}

/* A `finalize` that only returns, as Object's and Enum's do, is not worth registering an object for. */
static bool has_finalizer(const struct class *class) {
    const struct method *method = class_find_method(class, known.finalize_name, known.void_descriptor);
    if (method == NULL || !method_is_virtual(method))
        return class->super != NULL && class->super->has_finalizer;
    return method->info->code_length != 1 || method->info->code[0] != OP_return;
}

struct class *class_new(const struct class_plan *plan) {
    struct class *class = record_new(symbol_retain(plan->name), plan->loader, plan->package);
    class->file = plan->file;
    class->access = plan->file->access;
    class->is_of_boot_loader = plan->is_of_boot_loader;
    class->is_hidden = plan->is_hidden;
    class->is_unloadable = plan->is_unloadable;
    class->dies_with_loader = plan->dies_with_loader;
    class->resolved = ARENA_ARRAY(&class->arena, void *, plan->file->constant_count);
    set_external_name(class, plan->is_hidden);
    if (plan->super != NULL) {
        inherit(class, plan->super);
        collect_interfaces(class, plan->interfaces, plan->file->interfaces.count);
        class->is_magic_accessor =
            plan->super->is_magic_accessor || (plan->rows != NULL && plan->rows->entry == &known.magic_accessor_class);
    }
    enter_in_display(class, !class_is_interface(class) && class->depth < DISPLAY_DEPTH);
    class->is_cloneable = known.cloneable_class != NULL && class_is_subtype(class, known.cloneable_class);

    add_fields(class, plan->rows);
    add_methods(class);
    class_index_members(class);
    class_lay_out_instance(class, plan->rows);
    vtable_build(class);
    class->has_finalizer = !loader_options.ignores_finalizers && has_finalizer(class);
    metaspace_add(class);
    return class;
}

static const struct symbol *array_name(const struct class *component) {
    SCOPED_FREE char *text = component->type != TYPE_REF    ? text_format("[%c", type_letter(component->type))
                             : component->component != NULL ? text_format("[%s", component->name->text)
                                                            : text_format("[L%s;", component->name->text);
    return symbol_of(text);
}

struct class *class_new_array(struct class *component) {
    const struct class *element = component;
    while (element->component != NULL)
        element = element->component;
    struct class *class = record_new(array_name(component), component->loader, component->package);
    class->component = component;
    class->access = (element->access & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT;
    class->state = CLASS_INITIALIZED;
    class->is_cloneable = true;
    class->is_unloadable = component->is_unloadable;
    class->dies_with_loader = component->dies_with_loader;
    set_external_name(class, element->is_hidden);
    inherit(class, known.object_class);
    collect_interfaces(class, (struct class *[]){known.cloneable_class, known.serializable_class}, 2);
    class->vtable = known.object_class->vtable;
    class->vtable_length = known.object_class->vtable_length;
    class->display[1] = known.arrays[TYPE_REF];
    enter_in_display(class, component->type != TYPE_REF || component == known.object_class);

    bool is_wide = type_is_wide(component->type) || type_size_shift(component->type) == 0;
    layout_table[class->index] =
        (struct layout){.base_bytes = is_wide ? ARRAY_WIDE_BASE_OFFSET : ARRAY_BASE_OFFSET,
                        .traits = LAYOUT_ARRAY | (component->type == TYPE_REF ? LAYOUT_REF_ARRAY : 0),
                        .element_shift = (uint8_t)type_size_shift(component->type)};
    metaspace_add(class);
    return class;
}

struct class *class_new_primitive(enum type type, struct loader *loader, struct package *package) {
    struct class *class = record_new(symbol_of(type_name(type)), loader, package);
    class->external_name = type_name(type);
    class->type = type;
    class->access = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
    class->state = CLASS_INITIALIZED;
    metaspace_add(class);
    return class;
}

void class_retire(const struct class *class) {
    metaspace_remove(class);
    class_index_retire(class->index, false);
    if (class->mirror_index != known.class_class->index)
        class_index_retire(class->mirror_index, true);
}

void class_free(struct class *class) {
    symbol_release(class->name);
    if (class->file != NULL)
        classfile_free((struct classfile *)class->file);
    struct arena arena = class->arena;
    arena_free(&arena);
}
