/* Building a class's record and freeing it. Nothing here loads, allocates on the Java heap or fails. */
#ifndef VM_LOADER_LOADING_CONSTRUCT_H
#define VM_LOADER_LOADING_CONSTRUCT_H

#include "vm/library/known.h"

struct class_plan {
    const struct symbol *name;
    struct classfile *file; /* the class takes it over */
    struct loader *loader;
    struct package *package;
    struct class *super;
    struct class *const *interfaces; /* one for each that the file names */
    const struct known_class *rows;  /* its entries in `known`, or NULL */
    bool is_of_boot_loader, is_hidden, is_unloadable, dies_with_loader;
};

/* Each is complete but for its statics and its mirror. */
struct class *class_new(const struct class_plan *plan);
struct class *class_new_array(struct class *component);
struct class *class_new_primitive(enum type type, struct loader *loader, struct package *package);

/* Places the static fields and sets `mirror_index`, once java.lang.Class is known. */
void class_lay_out_statics(struct class *class);
/* Makes every instance keep the mirror alive, so that the class is not unloaded before them. */
void class_set_holder(struct class *class);
/* A dead class gives up its indices and its share of metaspace with the world stopped, and its memory at any time
 * after. */
void class_retire(const struct class *class);
void class_free(struct class *class);

/* The steps of `class_new`. */
void class_lay_out_instance(struct class *class, const struct known_class *rows);

#endif
