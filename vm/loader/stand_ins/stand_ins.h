/* Call sites that the VM links by itself. javac's lambdas, string concatenations and record methods each name a
 * bootstrap method of the class library, which takes milliseconds to build a chain of method handles that is slow to
 * interpret. A stand-in gives a plain method that behaves the same. It takes only the well-formed, ordinary cases, and
 * leaves the others, with their errors, to the bootstrap method. */
#ifndef VM_LOADER_STAND_INS_STAND_INS_H
#define VM_LOADER_STAND_INS_STAND_INS_H

#include "vm/loader/call_sites/signatures.h"

/* The static method that the invokedynamic entry at `index` should call; its class may be uninitialised and held by
 * nothing but its loader. NULL if it has thrown, or if there is no stand-in. */
struct method *stand_in_link(struct thread *self, struct class *from, unsigned index);

/* What a bootstrap method would be given. */
struct site_request {
    struct class *from;
    const struct symbol *name;
    struct signature type;
    const uint16_t *arguments; /* those not yet taken, as pool indices */
    unsigned argument_count;
    struct arena arena; /* for as long as linking takes */
};

/* Takes the next static argument: its pool index, or 0 if there is none or it has another tag. */
unsigned site_take_argument(struct site_request *request, enum constant_tag tag);

typedef struct method *stand_in(struct thread *self, struct site_request *request);
stand_in link_lambda, link_alternative_lambda, link_concatenation, link_record_method;

#endif
