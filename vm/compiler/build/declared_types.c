/* What a declaration tells of a reference: a field's, a parameter's or a result's descriptor, or an array's class. The
 * verifier and the loading constraints see to it that the value is null or an instance of that class. They promise
 * nothing for an interface. The compiler loads no classes, so it learns only of those that are loaded already. */
#include "vm/compiler/build/builder.h"

#include "vm/library/known.h"
#include "vm/library/methods.h"
#include "vm/loader/loading/load.h"

bool class_has_no_subtypes(const struct class *class) {
    return class->component != NULL ? class_has_no_subtypes(class->component)
                                    : class->type != TYPE_REF || (class->access & ACC_FINAL);
}

static void note_class(struct node *value, struct class *class) {
    const struct class *element = class;
    while (element != NULL && element->component != NULL)
        element = element->component;
    if (element == NULL || class_is_interface(element) || class == known.object_class || value->bound != NULL)
        return;
    value->bound = class;
    value->is_exact = class_has_no_subtypes(class);
}

/* NULL if the loader has not met it yet. */
static struct class *declared_class(const struct class *declarer, const char *type) {
    if (type_of_letter(type[0]) != TYPE_REF)
        return known.arrays[type_of_letter(type[0])]->component;
    if (type[0] == '[') {
        const struct class *component = declared_class(declarer, type + 1);
        return component == NULL ? NULL : __atomic_load_n(&component->array_class, __ATOMIC_ACQUIRE);
    }
    SCOPED_SYMBOL name = symbol_intern(type + 1, strcspn(type + 1, ";"));
    struct class *class = class_find_loaded(declarer->loader, name);
    /* Every loader must give the boot loader's class for such a name. */
    return class == NULL && name_is_in_java_lang(name) ? class_find_loaded(known.object_class->loader, name) : class;
}

void note_declared_type(struct node *value, const struct class *declarer, const char *type) {
    if (value->type == TYPE_REF && value->bound == NULL)
        note_class(value, declared_class(declarer, type));
}

void note_parameter_types(struct node *const *arguments, const struct method *method) {
    const char *type = method->descriptor->text + 1;
    for (unsigned i = !(method->access & ACC_STATIC); i < method->argument_count; i++, type = descriptor_skip(type))
        note_declared_type(arguments[i], method->holder, type);
}

void note_result_type(struct node *result, const struct method *method) {
    note_declared_type(result, method->holder, descriptor_result(method->descriptor->text));
}

void note_element_type(struct node *load, const struct node *array) {
    /* An earlier load of the same element may lie above the cast that told the array's class. */
    if (load->kind == NODE_load && load->type == TYPE_REF && load->inputs[0] == array && array->bound != NULL)
        note_class(load, array->bound->component);
}
