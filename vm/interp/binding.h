/* From a resolved class, field or method to the op that uses it. Each function writes the op's constant operands and
 * returns its kind. The binder calls them for what is resolved already, and `link` does for the rest. */
#ifndef VM_INTERP_BINDING_H
#define VM_INTERP_BINDING_H

#include "vm/interp/ops.h"
#include "vm/translate/translation.h"

enum op_kind root_op_kind(void); /* what `bind_root` returns */
enum op_kind bind_root(struct op *op, const struct class *class);
enum op_kind bind_get(struct op *op, enum type type, uint32_t offset_bytes);
enum op_kind bind_field(struct op *op, const struct field *field, bool is_store);
/* For new, anewarray, multianewarray, checkcast and instanceof. An array instruction is given the array's class. */
enum op_kind bind_class(struct op *op, enum opcode opcode, struct class *class, const struct method *user,
                        uint32_t bci);

/* Loading a class's constant takes one instruction, or three under a read barrier. */
unsigned constant_op_count(void);
enum op_kind bind_constant(struct op *op, unsigned part, const struct class *class, uint32_t position);

enum op_kind bind_call(struct op *op, struct method *method, enum dispatch dispatch);

#endif
