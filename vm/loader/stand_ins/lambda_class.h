/* The class of a lambda or method reference, with the name and the members that LambdaMetafactory gives it. */
#ifndef VM_LOADER_STAND_INS_LAMBDA_CLASS_H
#define VM_LOADER_STAND_INS_LAMBDA_CLASS_H

#include "vm/base/vector.h"
#include "vm/loader/call_sites/member_names.h"
#include "vm/loader/stand_ins/stand_ins.h"

/* The method that a lambda forwards to. */
struct lambda_body {
    enum handle_kind kind;
    struct class *class; /* that it is called through */
    struct method *method;
    struct signature type; /* with the receiver first, and a constructor's class as the result */
};

struct lambda {
    struct site_request *site; /* its parameters are captured, and its result is the functional interface */
    struct lambda_body body;
    struct signature dynamic_type;
    VECTOR(struct signature) method_types; /* the interface's method, then its bridges */
    VECTOR(struct class *) interfaces;     /* the functional one, then the markers */
    bool is_serializable;
};

/* `lambda` has passed the library's checks. Returns the factory, or NULL if it has thrown. */
MUST_CHECK struct method *lambda_class_define(struct thread *self, const struct lambda *lambda);

#endif
