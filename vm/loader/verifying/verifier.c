/* Chooses the verifier for a class, and answers the type checker's questions by loading classes. */
#include "vm/loader/verifying/verifier.h"

#include "vm/base/memory.h"
#include "vm/loader/loading/load.h"
#include "vm/loader/resolving/access_control.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/loader/verifying/inference.h"
#include "vm/loader/verifying/type_check.h"
#include "vm/runtime/exceptions.h"

enum { RECENT_COUNT = 32 };

struct verification {
    struct verifier_host host;
    struct thread *self;
    struct class *class;
    struct class *recent[RECENT_COUNT]; /* found by name through the class's loader, which keeps them loaded */
};

static bool has_name(const struct class *class, struct name_slice name) {
    return class->name->length == name.length && memcmp(class->name->text, name.text, name.length) == 0;
}

static struct class *load(struct verifier_host *host, struct name_slice name) {
    struct verification *verification = CONTAINER_OF(host, struct verification, host);
    if (has_name(verification->class, name)) /* No loader knows a hidden class's name. */
        return verification->class;
    struct class **recent =
        &verification->recent[(name.length * 7 + (uint8_t)name.text[name.length - 1]) % RECENT_COUNT];
    if (*recent == NULL || !has_name(*recent, name)) {
        SCOPED_SYMBOL symbol = symbol_intern(name.text, name.length);
        *recent = class_load(verification->self, verification->class->loader, symbol);
    }
    return *recent;
}

static enum answer is_interface(struct verifier_host *host, struct name_slice name) {
    struct class *class = load(host, name);
    return class == NULL ? ANSWER_FAILED : class_is_interface(class);
}

static enum answer is_subclass(struct verifier_host *host, struct name_slice name, struct name_slice super_name) {
    struct class *super = load(host, super_name), *class = super == NULL ? NULL : load(host, name);
    return class == NULL ? ANSWER_FAILED : class_is_subtype(class, super);
}

static enum answer is_protected_elsewhere(struct verifier_host *host, struct name_slice owner_name, unsigned member) {
    struct class *class = CONTAINER_OF(host, struct verification, host)->class, *super = class->super;
    while (super != NULL && !has_name(super, owner_name))
        super = super->super;
    if (super == NULL)
        return ANSWER_NO;
    struct class *owner = load(host, owner_name);
    if (owner != super)
        return owner == NULL ? ANSWER_FAILED : ANSWER_NO;
    const struct symbol *name = pool_member_name(class->file, member),
                        *descriptor = pool_member_descriptor(class->file, member);
    if (class->file->tags[member] == CONSTANT_FIELDREF) {
        struct field *field = class_lookup_field(owner, name, descriptor);
        return field != NULL && (field->access & ACC_PROTECTED) && !classes_share_package(class, field->holder);
    }
    struct method *method = class_lookup_method(owner, name, descriptor);
    return method != NULL && (method->access & ACC_PROTECTED) && !classes_share_package(class, method->holder);
}

bool class_verify(struct thread *self, struct class *class) {
    if (class->file->major < JAVA_6)
        return verify_by_inference(self, class);
    struct verification verification = {{.class_name = class->name,
                                         .is_interface = is_interface,
                                         .is_subclass = is_subclass,
                                         .is_protected_elsewhere = is_protected_elsewhere},
                                        self,
                                        class};
    SCOPED_FREE char *message = NULL;
    enum verdict verdict = type_check(class->file, &verification.host, &message);
    if (verdict == VERDICT_SOUND || verdict == VERDICT_HOST_FAILED)
        return verdict == VERDICT_SOUND;
    if (class->file->major == JAVA_6 && verdict != VERDICT_UNREADABLE) /* Its stack maps are optional (JVMS 4.10). */
        return verify_by_inference(self, class);
    throw_new(self, verdict == VERDICT_UNSOUND ? EXC_VERIFY : EXC_CLASS_FORMAT, "%s", message);
    return false;
}
