/* Questions about classes that need no loading: subtyping, members by name, and names for messages. */
#include "vm/model/class.h"

#include "vm/base/memory.h"

bool class_search_supertypes(const struct class *class, const struct class *target) {
    if (target->component == NULL && !target->is_in_display && !(class->supertype_bits & class_bit(target)))
        return false;
    if (class_is_interface(target)) {
        for (uint32_t i = 0; i < class->interface_count; i++)
            if (class->interfaces[i] == target)
                return true;
        return class == target;
    }
    if (target->component != NULL)
        return class->component != NULL && class_is_subtype(class->component, target->component);
    while (class->depth > target->depth)
        class = class->super;
    return class == target;
}

/* Fields and methods are searched alike, through the name and descriptor that lie side by side in both. */
struct member_key {
    const struct symbol *name, *descriptor;
};

struct member_keys {
    char *first;
    size_t stride_bytes;
    uint32_t count;
};

#define KEYS_OF(type, members, count) \
    ((struct member_keys){(char *)(members) + offsetof(type, name), sizeof(type), count})

enum { UNINDEXED_MAX = 8 };

ALWAYS_INLINE struct member_key *key_at(struct member_keys keys, uint32_t position) {
    return (struct member_key *)(keys.first + (position - 1) * keys.stride_bytes);
}

ALWAYS_INLINE uint32_t key_hash(struct member_key key) {
    return (uint32_t)((((uintptr_t)key.name * 31 + (uintptr_t)key.descriptor) * 0x9E3779B97F4A7C15U) >> 40);
}

ALWAYS_INLINE bool keys_match(const struct member_key *left, struct member_key right) {
    return left->name == right.name && left->descriptor == right.descriptor;
}

/* Returns a position, or 0. */
ALWAYS_INLINE uint32_t find(struct member_keys keys, const struct member_index *index, struct member_key key) {
    if (index->positions == NULL) {
        uint32_t position = keys.count;
        while (position != 0 && !keys_match(key_at(keys, position), key))
            position--;
        return position;
    }
    for (uint32_t hash = key_hash(key);; hash++) {
        uint32_t position = index->positions[hash & index->mask];
        if (position == 0 || keys_match(key_at(keys, position), key))
            return position;
    }
}

static struct member_index index_new(struct arena *arena, struct member_keys keys) {
    if (keys.count <= UNINDEXED_MAX)
        return (struct member_index){0};
    uint32_t capacity = 2U << (32 - __builtin_clz(keys.count - 1));
    struct member_index index = {ARENA_ARRAY(arena, uint16_t, capacity), capacity - 1};
    for (uint32_t position = 1; position <= keys.count; position++) {
        uint32_t hash = key_hash(*key_at(keys, position));
        while (index.positions[hash & index.mask] != 0)
            hash++;
        index.positions[hash & index.mask] = (uint16_t)position;
    }
    return index;
}

void class_index_members(struct class *class) {
    class->field_index = index_new(&class->arena, KEYS_OF(struct field, class->fields, class->field_count));
    class->method_index = index_new(&class->arena, KEYS_OF(struct method, class->methods, class->method_count));
}

struct method *class_find_method(const struct class *class, const struct symbol *name,
                                 const struct symbol *descriptor) {
    uint32_t position = find(KEYS_OF(struct method, class->methods, class->method_count), &class->method_index,
                             (struct member_key){name, descriptor});
    return position == 0 ? NULL : &class->methods[position - 1];
}

struct field *class_find_field(const struct class *class, const struct symbol *name, const struct symbol *descriptor) {
    uint32_t position = find(KEYS_OF(struct field, class->fields, class->field_count), &class->field_index,
                             (struct member_key){name, descriptor});
    return position == 0 ? NULL : &class->fields[position - 1];
}

const char *class_kind_name(const struct class *class) {
    if (class_is_interface(class))
        return "interface";
    return class->access & ACC_ABSTRACT ? "abstract class" : "class";
}

char *method_reference_name(const struct class *class, const struct symbol *name, const struct symbol *descriptor) {
    SCOPED_FREE char *parameters = text_format("%s", "");
    for (const char *type = descriptor->text + 1; *type != ')'; type = descriptor_skip(type)) {
        SCOPED_FREE char *before = parameters;
        SCOPED_FREE char *parameter = descriptor_source_name(type);
        parameters = text_format("%s%s%s", before, *before == '\0' ? "" : ", ", parameter);
    }
    SCOPED_FREE char *result = descriptor_source_name(descriptor_result(descriptor->text));
    return text_format("%s %s%s%s(%s)", result, class == NULL ? "" : class->external_name, class == NULL ? "" : ".",
                       name->text, parameters);
}

char *method_source_name(const struct method *method) {
    return method_reference_name(method->holder, method->name, method->descriptor);
}

const struct inner_class_info *class_inner_info(const struct class *class) {
    const struct classfile *file = class->file;
    for (unsigned i = 0; file != NULL && i < file->inner_class_count; i++) {
        const struct inner_class_info *info = &file->inner_classes[i];
        if (info->inner_class != 0 && pool_text(file, info->inner_class) == pool_text(file, file->this_class))
            return info;
    }
    return NULL;
}

int32_t class_modifiers(const struct class *class) {
    if (class->component != NULL)
        return (class_modifiers(class->component) & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)) | ACC_FINAL |
               ACC_ABSTRACT;
    const struct inner_class_info *info = class_inner_info(class);
    return (info != NULL ? info->access : class->access) & CLASS_MODIFIERS & ~ACC_SUPER;
}
