/* A method descriptor with its classes loaded. */
#include "vm/loader/call_sites/signatures.h"

#include "vm/base/memory.h"
#include "vm/loader/loading/load.h"
#include "vm/loader/resolving/access_control.h"

struct class *type_load(struct thread *self, struct class *from, const char *descriptor, enum type_access access) {
    struct class *class = class_load_type(self, from->loader, descriptor);
    bool is_checked = class != NULL && access == TYPES_ACCESSIBLE && class->type == TYPE_REF;
    return is_checked && !class_check_access(self, from, class) ? NULL : class;
}

bool signature_load(struct thread *self, struct class *from, const struct symbol *descriptor, struct arena *arena,
                    struct signature *signature) {
    *signature = (struct signature){
        descriptor, ARENA_ARRAY(arena, struct class *, descriptor_parameter_count(descriptor->text) + 1)};
    const char *p = descriptor->text + 1;
    for (; *p != ')'; p = descriptor_skip(p)) {
        signature->parameters[signature->count] = type_load(self, from, p, TYPES_ACCESSIBLE);
        if (signature->parameters[signature->count++] == NULL)
            return false;
    }
    signature->result = type_load(self, from, p + 1, TYPES_ACCESSIBLE);
    return signature->result != NULL;
}

void signature_prepend(struct signature *signature, struct class *receiver) {
    memmove(signature->parameters + 1, signature->parameters, signature->count++ * sizeof *signature->parameters);
    signature->parameters[0] = receiver;
}

char *class_descriptor(const struct class *class) {
    if (class->type != TYPE_REF)
        return text_format("%c", type_letter(class->type));
    return text_format(class->component != NULL ? "%s" : "L%s;", class->name->text);
}
