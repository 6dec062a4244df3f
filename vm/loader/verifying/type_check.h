/* Verification by type checking (JVMS 4.10.1). It knows one class file, and asks its host about other classes. */
#ifndef VM_LOADER_VERIFYING_TYPE_CHECK_H
#define VM_LOADER_VERIFYING_TYPE_CHECK_H

#include "vm/classfile/classfile.h"

/* A class's name as it stands in the pool or inside a descriptor: no zero byte ends it. */
struct name_slice {
    const char *text;
    size_t length;
};

enum answer { ANSWER_NO, ANSWER_YES, ANSWER_FAILED };

struct verifier_host {
    const struct symbol *class_name; /* what the file's this_class entry stands for */
    enum answer (*is_interface)(struct verifier_host *host, struct name_slice name);
    enum answer (*is_subclass)(struct verifier_host *host, struct name_slice name, struct name_slice super);
    /* Whether `owner`, the class of the pool's field or method `member`, is a superclass of the class being checked,
     * and the member is protected and declared in another package (JVMS 4.10.1.8). */
    enum answer (*is_protected_elsewhere)(struct verifier_host *host, struct name_slice owner, unsigned member);
};

enum verdict {
    VERDICT_SOUND,
    VERDICT_UNSOUND,
    VERDICT_MALFORMED,  /* a table does not fit its method's code */
    VERDICT_UNREADABLE, /* a StackMapTable cannot even be decoded */
    VERDICT_HOST_FAILED,
};

/* `*message` is NULL, or for free(). */
enum verdict type_check(const struct classfile *file, struct verifier_host *host, char **message);

#endif
