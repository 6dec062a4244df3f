/* Classes, fields and methods at run time, and the questions about them that need no loading. As in HotSpot, a class's
 * mirror is its java.lang.Class object. */
#ifndef VM_MODEL_CLASS_H
#define VM_MODEL_CLASS_H

#include "vm/classfile/classfile.h"
#include "vm/classfile/descriptor.h"
#include "vm/model/module.h"
#include "vm/model/root_access.h"
#include "vm/model/value.h"

#include <midden/layout.h>

struct thread;
struct method;

struct field {
    struct class *holder;
    const struct field_info *info; /* NULL for a field that the VM injects, which Java never sees */
    const struct symbol *name, *descriptor;
    uint32_t offset_bytes; /* in an instance, or in the holder's mirror if static */
    uint16_t access;
    uint8_t type; /* enum type */
};

/* A native method's body. It runs in the VM's state, under a frame whose slots are `arguments`: those are roots. */
typedef union value native_function(struct thread *self, struct method *method, union value *arguments);

/* The signature-polymorphic methods that the interpreter carries out itself. */
enum linker {
    LINKER_NONE,
    LINKER_INVOKE_BASIC,
    LINKER_STATIC,
    LINKER_SPECIAL,
    LINKER_VIRTUAL,
    LINKER_INTERFACE,
    LINKER_NATIVE, /* only as a name: linkToNative is a plain native method, whose `linker` is LINKER_NONE */
    LINKER_LIMIT
};

enum { VTABLE_DIRECT = -1, VTABLE_INTERFACE = -2 };

struct method {
    const struct code *code; /* what an interpreted caller enters; replaced with release */
    const char *entry;       /* the machine code that a compiled caller calls; replaced with release */
    struct class *holder;
    const struct method_info *info;
    const struct symbol *name, *descriptor;
    const uint8_t *argument_types; /* enum type, the receiver's first */
    /* VTABLE_DIRECT if static, private, a constructor, final or in a final class; else VTABLE_INTERFACE if an interface
     * declares it. */
    int32_t vtable_index;
    uint16_t access, argument_count; /* counts the receiver, and a long as one */
    uint8_t result_type;
    uint8_t linker;               /* enum linker */
    uint8_t intrinsic;            /* enum intrinsic */
    bool is_called_virtually;     /* see method_called_virtually */
    bool is_overridden;           /* by some loaded class; see vm/code/dependencies.h */
    native_function *native;      /* NULL until bound */
    void *native_binding;         /* the native layer's, in the holder's metadata */
    struct profile *profile;      /* NULL until it is warm */
    struct call_site *call_sites; /* the linked invokedynamic instructions; the loader's */
};

enum class_state { CLASS_LOADED, CLASS_LINKED, CLASS_INITIALIZING, CLASS_INITIALIZED, CLASS_ERRONEOUS };

enum { DISPLAY_DEPTH = 8, DISPLAY_SPARES = 16 };

/* What is left of an object once some fields are placed. */
struct field_space {
    uint32_t end_bytes; /* aligned */
    uint32_t holes[3];  /* the offset of a gap of 1, 2 and 4 bytes, or 0 */
};

/* A hash table of positions among a class's fields or methods, counted from 1. A few members have none. */
struct member_index {
    uint16_t *positions;
    uint32_t mask;
};

struct class {
    /* For subtype tests in constant time (Cohen's display).
     * display[d] is the superclass at depth d (Object is 0), this class included, or NULL. Arrays have depth 1, where
     * every array of references has Object[]. The spare slots hold its other supertypes, unless two share a slot. */
    struct class *display[DISPLAY_DEPTH + DISPLAY_SPARES];
    struct method **vtable;                      /* of methods that classes declare; a selected one may be abstract */
    const struct dispatch_cache *dispatch_cache; /* never NULL */
    struct class *component;                     /* NULL unless an array */
    uint64_t supertype_bits;                     /* a Bloom filter of its supertypes: see `class_bit` */
    uint32_t index;
    uint32_t depth;
    uint8_t display_slot; /* where to look for it in a subtype's display */
    bool is_in_display;   /* every subtype has it in that slot, which is its depth */
    bool has_finalizer, is_cloneable, is_hidden;
    bool is_unloadable;
    bool dies_with_loader; /* false for a hidden class that may be unloaded alone, and for its arrays */
    uint8_t state;         /* enum class_state; CLASS_INITIALIZED is stored with release */
    uint8_t type;          /* TYPE_REF, or the primitive or void that this class stands for */
    uint16_t access;
    uint16_t modifiers;      /* `class_modifiers`, once it has a mirror */
    uint32_t instance_bytes; /* aligned */
    /* A root slot that holds the java.lang.Class object, which holds the static fields. A mirror with statics has a
     * class index of its own, which also maps to the class java.lang.Class. */
    narrow_ref *mirror;
    struct thread *initializing_thread;

    const struct symbol *name;    /* "java/lang/String", "[I", "int"; a hidden class's ends in "+0x..." */
    const char *external_name;    /* as Class.getName gives it */
    const struct classfile *file; /* NULL for arrays and primitives */
    struct loader *loader;        /* never NULL: the boot loader has one too */
    struct package *package;      /* of the element type for an array; never NULL */
    struct class *super;          /* Object for interfaces and arrays */
    struct class **interfaces;    /* the direct ones first, then all that are inherited */
    uint32_t direct_interface_count, interface_count;
    struct field *fields;   /* in file order; the injected ones follow and are not counted */
    struct method *methods; /* in file order */
    uint32_t field_count, method_count, vtable_length;
    struct class *array_class; /* NULL until made */
    void **resolved;           /* by pool index; the loader's */

    struct member_index field_index, method_index;
    struct field_space instance_space;
    uint32_t injected_count;
    uint32_t mirror_index;         /* the class index of its mirror */
    uint32_t constant_count;       /* the positions given out by constants_add; under the loaders' lock */
    uint32_t initialization_error; /* once erroneous, a position among its constants, or 0 */
    bool initializer_ran_out;      /* of memory, which may have left none to keep that error in */
    bool is_magic_accessor;        /* generated by reflection: exempt from verification and access checks */
    bool needs_verification, is_of_boot_loader;
    bool has_default_methods;      /* an interface that declares a method that is neither abstract nor static */
    bool is_published;             /* false if its definition failed, or lost a race */
    struct class *nest_host;       /* NULL until known; stored with release */
    const char *nest_host_problem; /* why it is its own host, though it names another */
    struct map resolution_errors;  /* under the loaders' lock */
    size_t defined_bytes;          /* its share of metaspace */
    struct arena arena;            /* holds this record, and what class_metadata_new gives */
};

/* By class index. Written before the class has an instance. */
extern struct class *class_table[CLASS_INDEX_LIMIT] __attribute__((visibility("hidden")));
extern struct layout layout_table[CLASS_INDEX_LIMIT] __attribute__((visibility("hidden")));

ALWAYS_INLINE struct class *object_class(const struct object *object) {
    return class_table[object_class_index(object)];
}

ALWAYS_INLINE struct object *class_mirror(const struct class *class) {
    return root_load(class->mirror);
}

/* Until then its bytecode has not been verified, though its methods can be resolved. */
ALWAYS_INLINE bool class_is_linked(const struct class *class) {
    return __atomic_load_n(&class->state, __ATOMIC_ACQUIRE) != CLASS_LOADED;
}

ALWAYS_INLINE bool class_is_initialized(const struct class *class) {
    return __atomic_load_n(&class->state, __ATOMIC_ACQUIRE) == CLASS_INITIALIZED;
}

/* For targets that are not in the display: interfaces, arrays and deep classes. */
bool class_search_supertypes(const struct class *class, const struct class *target);

/* Whether an instance of `class` can be assigned to `target` (JVMS 6.5, checkcast). */
/* The bit that every subtype has in `supertype_bits`, unless this class `is_in_display` or is an array class. */
static inline uint64_t class_bit(const struct class *class) {
    return 1ULL << (class->index * 0x9E3779B1U >> 26);
}

ALWAYS_INLINE bool class_is_subtype(const struct class *class, const struct class *target) {
    return class->display[target->display_slot] == target ||
           (!target->is_in_display && class_search_supertypes(class, target));
}

/* Whether `class` is sure to stay loaded as long as `user` does. */
static inline bool class_outlives(const struct class *class, const struct class *user) {
    return !class->is_unloadable || class == user || (class->dies_with_loader && class->loader == user->loader);
}

/* Builds the index that the searches below use, once the members are in place. */
void class_index_members(struct class *class);
/* Among the members that `class` itself declares; NULL if absent. */
struct method *class_find_method(const struct class *class, const struct symbol *name, const struct symbol *descriptor);
struct field *class_find_field(const struct class *class, const struct symbol *name, const struct symbol *descriptor);

/* Zeroed memory, aligned to 8, that is freed when the class is unloaded. Thread-safe. */
void *class_metadata_new(struct class *class, size_t size_bytes);

static inline bool class_is_interface(const struct class *class) {
    return class->access & ACC_INTERFACE;
}

static inline bool method_has_hint(const struct method *method, enum member_hint hint) {
    return method->info != NULL && (method->info->member.hints & hint);
}

static inline bool field_has_hint(const struct field *field, enum member_hint hint) {
    return field->info != NULL && (field->info->member.hints & hint);
}

/* NULL in an unnamed module. */
static inline const char *class_module_name(const struct class *class) {
    const struct symbol *name = class->package->module->name;
    return name == NULL ? NULL : name->text;
}

static inline const char *class_module_version(const struct class *class) {
    return class->package->module->version;
}

/* The access flags that the specification defines, which are all that Java is shown. */
enum { FIELD_MODIFIERS = 0x50df, METHOD_MODIFIERS = 0x1dff, CLASS_MODIFIERS = 0x7fff };

/* The class's own row in its InnerClasses attribute, or NULL. */
const struct inner_class_info *class_inner_info(const struct class *class);
/* Class.getModifiers: as declared in source, which for a nested class is not what `access` says. */
int32_t class_modifiers(const struct class *class);

/* "interface", "abstract class" or "class". */
const char *class_kind_name(const struct class *class);
/* As HotSpot's messages spell it: "int java.lang.String.indexOf(int, int)". For free(). */
char *method_source_name(const struct method *method);
/* The same for a method that need not exist. With no `class`: "int indexOf(int, int)". */
char *method_reference_name(const struct class *class, const struct symbol *name, const struct symbol *descriptor);

#endif
