/* Linking invokedynamic and signature-polymorphic calls, and making the constants of java.lang.invoke. */
#ifndef VM_LOADER_CALL_SITES_CALL_SITES_H
#define VM_LOADER_CALL_SITES_CALL_SITES_H

#include "vm/model/class.h"
#include "vm/thread/thread.h"

/* A linked call. It runs exactly `target`, whose class is initialised and stays loaded as long as the caller's. It
 * passes the call's arguments and then the appendix, if there is one: an extra object, such as the CallSite, that the
 * class library chose when it linked the call. `target` may be one of `enum linker`. */
struct call_site {
    struct method *target;
    uint32_t appendix; /* a position among the calling class's constants, or 0 */
    uint32_t bci;
    struct call_site *next;
};

/* These follow the conventions of resolve.h. */
MUST_CHECK const struct call_site *resolve_call_site(struct thread *self, struct method *from, uint32_t bci);
const struct call_site *resolved_call_site(struct method *from, uint32_t bci);

/* Whether a method entry names a signature-polymorphic method (JVMS 2.9.3); loads nothing. */
bool pool_is_polymorphic(const struct classfile *file, unsigned index);
MUST_CHECK const struct call_site *resolve_polymorphic(struct thread *self, struct class *from, unsigned index);
const struct call_site *resolved_polymorphic(struct class *from, unsigned index);

/* Makes the value of a method type, method handle or dynamic entry, boxed if primitive; the caller keeps it. A dynamic
 * constant may be null, so check for an exception. */
struct object *invoke_constant_new(struct thread *self, struct class *from, unsigned index);

#endif
