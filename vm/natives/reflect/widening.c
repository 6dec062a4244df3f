/* The conversions that reflection applies to primitive arguments and elements. */
#include "vm/natives/reflect/widening.h"

#include "vm/loader/stand_ins/conversions.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"

bool value_widen(struct thread *self, union value *value, enum type from, enum type to) {
    if (from == to)
        return true;
    if (!type_widens_to(from, to)) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "argument type mismatch");
        return false;
    }
    int64_t integer = from == TYPE_LONG ? value->j : value->i;
    if (to == TYPE_DOUBLE)
        value->d = from == TYPE_FLOAT ? (double)value->f : (double)integer;
    else if (to == TYPE_FLOAT)
        value->f = (float)integer;
    else if (to == TYPE_LONG)
        value->j = integer;
    return true;
}

bool value_unbox(struct thread *self, struct object *box, enum type to, union value *value) {
    if (box == NULL) {
        throw_plain(self, EXC_ILLEGAL_ARGUMENT);
        return false;
    }
    return value_widen(self, value, box_open(box, value), to);
}
