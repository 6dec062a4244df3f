/* Filling `known` from the tables in rows/, one class at a time, as the boot loader defines them. */
#include "vm/library/known.h"

#include "vm/base/memory.h"
#include "vm/library/intrinsics.h"
#include "vm/library/rows/changes.h"

struct known known;

#define SKIP(...)
#define AS_CLASS(id, ...) {&known.id##_class, __VA_ARGS__},
#define AS_EXCEPTION(id, name) {&known.exceptions[EXC_##id], name},
#define AS_FIELD_ENTRY(holder, entry, name, ...) \
    {&known.holder##_class, name, NULL, &known.entry##_offset, NULL, __VA_ARGS__},
#define AS_METHOD_ENTRY(holder, entry, name, descriptor, ...) \
    {&known.holder##_class, name, descriptor, NULL, &known.entry##_method, __VA_ARGS__},
#define AS_FIELD(holder, id, ...) AS_FIELD_ENTRY(holder, holder##_##id, __VA_ARGS__)
#define AS_METHOD(holder, id, ...) AS_METHOD_ENTRY(holder, holder##_##id, __VA_ARGS__)
#define AS_INJECTED(holder, id, descriptor, ...) \
    {&known.holder##_class, #id, descriptor, &known.holder##_##id##_offset, NULL, __VA_ARGS__},

static struct known_class classes[] = {{&known.boxes[TYPE_BOOLEAN], "java/lang/Boolean"},
                                       {&known.boxes[TYPE_CHAR], "java/lang/Character"},
                                       {&known.boxes[TYPE_FLOAT], "java/lang/Float"},
                                       {&known.boxes[TYPE_DOUBLE], "java/lang/Double"},
                                       {&known.boxes[TYPE_BYTE], "java/lang/Byte"},
                                       {&known.boxes[TYPE_SHORT], "java/lang/Short"},
                                       {&known.boxes[TYPE_INT], "java/lang/Integer"},
                                       {&known.boxes[TYPE_LONG], "java/lang/Long"},
                                       JDK_EXCEPTIONS(AS_EXCEPTION) JDK_TABLE(AS_CLASS, SKIP, SKIP, SKIP)
                                           JDK_CHANGES(AS_CLASS, SKIP, SKIP)};
static const struct known_member members[] = {JDK_TABLE(SKIP, AS_FIELD, AS_INJECTED, AS_METHOD)
                                                  JDK_CHANGES(SKIP, AS_FIELD_ENTRY, AS_METHOD_ENTRY)};
static struct map classes_by_name; /* immutable once initialised */

void known_initialize(void) {
    static const struct known_member *lists[COUNT_OF(members) + COUNT_OF(classes)];
    const struct known_member **next = lists;
    for (struct known_class *class = classes; class < classes + COUNT_OF(classes); class ++) {
        if (!release_is_among(class->releases))
            continue;
        const struct symbol *name = symbol_of(class->name);
        if (map_get(&classes_by_name, name) != NULL)
            fatal("%s has two entries in `known`", class->name);
        map_put(&classes_by_name, name, class);
        class->members = next;
        for (size_t i = 0; i < COUNT_OF(members); i++)
            if (members[i].holder == class->entry && release_is_among(members[i].releases))
                *next++ = &members[i];
        next++;
    }
    intrinsics_initialize();
    known.init_name = symbol_of("<init>");
    known.clinit_name = symbol_of("<clinit>");
    known.void_descriptor = symbol_of("()V");
    known.finalize_name = symbol_of("finalize");
}

const struct known_class *known_class_named(const struct symbol *name) {
    return map_get(&classes_by_name, name);
}

const char *known_class_name(struct class *const *entry) {
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (classes[i].entry == entry && release_is_among(classes[i].releases))
            return classes[i].name;
    return NULL;
}

static bool bind_member(const struct class *class, const struct known_member *member) {
    SCOPED_SYMBOL name = symbol_of(member->name);
    if (member->method != NULL) {
        SCOPED_SYMBOL descriptor = symbol_of(member->descriptor);
        *member->method = class_find_method(class, name, descriptor);
        return *member->method != NULL;
    }
    for (const struct field *field = class->fields; field < class->fields + class->field_count + class->injected_count;
         field++) {
        if (field->name == name && (field->info == NULL) == known_member_is_injected(member)) {
            *member->offset_bytes = field->offset_bytes;
            return true;
        }
    }
    return false;
}

void known_bind(struct class *class) {
    const struct known_class *rows = known_class_named(class->name);
    if (rows == NULL)
        return;
    ASSERT(*rows->entry == NULL || *rows->entry == class);
    for (const struct known_member **member = rows->members; *member != NULL; member++)
        if (!bind_member(class, *member) && (*member)->releases != SOME_UPDATES)
            refuse("this class library's %s has no member %s, which OpenJDK %s has", class->external_name,
                   (*member)->name, jdk_release->name);
    /* Release: whoever sees the class sees its members' entries. */
    __atomic_store_n(rows->entry, class, __ATOMIC_RELEASE);
}
