/* Loading and defining classes (JVMS 5.3). A function that returns NULL has thrown, unless it says otherwise. */
#ifndef VM_LOADER_LOADING_LOAD_H
#define VM_LOADER_LOADING_LOAD_H

#include "vm/library/known.h"
#include "vm/thread/thread.h"

#include <midden/flag.h>

extern const struct flag loader_flags[];

struct boot_options {
    const char *java_home;
    const char *append_path;    /* -Xbootclasspath/a, or NULL */
    const char *const *patches; /* "module=path", as given to --patch-module; ends with NULL */
    bool enable_preview;
    bool starts_jmx_agent;
};

/* Once the heap and the first thread exist. Loads and links, and does not initialise, the classes of JDK_CORE and
 * JDK_RUNTIME, and fills `known`'s arrays. Refuses a wrong JDK. */
void loader_bootstrap(struct thread *self, const struct boot_options *options);

const char *loader_java_home(void);
struct loader *boot_loader(void);
/* The record of a java.lang.ClassLoader, made on first use; the boot loader's for NULL. No safepoint. Whoever uses a
 * loader or a class keeps its object reachable. */
struct loader *loader_of(struct mutator *mutator, struct object *loader_object);
struct object *loader_object(const struct loader *loader); /* NULL for the boot loader */

/* The internal name for a String such as "java.lang.Object". Counts a use. */
const struct symbol *name_from_string(struct mutator *mutator, struct object *string);

/* `name` is internal ("java/lang/String") or an array's descriptor. A missing class is a NoClassDefFoundError from
 * `class_load`, and a ClassNotFoundException from `class_for_name`. */
MUST_CHECK struct class *class_load(struct thread *self, struct loader *loader, const struct symbol *name);
MUST_CHECK struct class *class_for_name(struct thread *self, struct loader *loader, const struct symbol *name);
/* NULL with nothing thrown if the boot loader has no such class. */
struct class *class_load_boot_if_present(struct thread *self, const struct symbol *name);
/* The class of the one type that starts at `descriptor`; primitives and void too. */
MUST_CHECK struct class *class_load_type(struct thread *self, struct loader *loader, const char *descriptor);
/* What `loader` is already recorded as having loaded, or NULL. No safepoint. */
struct class *class_find_loaded(struct loader *loader, const struct symbol *name);
/* What `class_load` would return for a well-formed name, if that is known without a safepoint; else NULL. */
struct class *class_find_resolvable(struct loader *loader, const struct symbol *name);
MUST_CHECK struct class *class_array_of(struct thread *self, struct class *component);

/* Loads and initialises a class of the boot loader: by name, or by its entry, as in `&known.member_name_class`. */
MUST_CHECK struct class *class_require(struct thread *self, const char *name);
MUST_CHECK struct class *class_require_known(struct thread *self, struct class **entry);

struct definition {
    struct loader *loader;
    const char *name;     /* expected, or NULL; a hidden class takes this name, whatever its bytes say */
    const uint8_t *bytes; /* not in the Java heap */
    size_t length_bytes;
    const char *source; /* for -verbose:class; may be NULL */
    struct handle protection_domain, class_data;
    bool is_hidden, dies_with_loader;
    bool is_generated;       /* written by the VM itself: neither checked nor verified */
    bool is_privileged;      /* obey the class library's annotations, whatever the loader */
    struct class *nest_host; /* the nest that a hidden class joins, or NULL */
};

/* Nothing else keeps a hidden class alive: put its mirror in a handle before the next safepoint. */
MUST_CHECK struct class *class_define(struct thread *self, const struct definition *definition);

struct class_statistics {
    uint64_t loaded_count, unloaded_count;
    uint64_t metadata_bytes;        /* the memory that classes take */
    uint64_t metaspace_bytes;       /* what they are charged against the limit: see vm/model/metaspace.h */
    uint64_t metaspace_limit_bytes; /* UINT64_MAX if there is none */
};
struct class_statistics class_statistics(void);
/* Every loaded class, arrays too. `visit` must not reach a safepoint. */
void classes_visit(void (*visit)(void *context, struct class *class), void *context);

#endif
