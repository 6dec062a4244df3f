/* Members that the VM makes up. */
#include "vm/loader/call_sites/synthetic.h"

#include "vm/code/code.h"
#include "vm/loader/call_sites/signatures.h"

struct method *synthetic_native_new(struct class *holder, const struct symbol *name, const struct symbol *descriptor,
                                    uint16_t access) {
    access |= ACC_NATIVE | ACC_FINAL | ACC_SYNTHETIC;
    struct method_info *info = class_metadata_new(holder, sizeof *info);
    info->member = (struct member_info){
        .name = name, .descriptor = descriptor, .access = access, .hints = HINT_HIDDEN | HINT_LAMBDA_FORM};
    uint8_t *types = class_metadata_new(holder, descriptor_parameter_count(descriptor->text) + 1);
    uint16_t count = 0;
    if (!(access & ACC_STATIC))
        types[count++] = TYPE_REF;
    for (const char *p = descriptor->text + 1; *p != ')'; p = descriptor_skip(p))
        types[count++] = type_of_letter(*p);
    struct method *method = class_metadata_new(holder, sizeof *method);
    *method = (struct method){
        .holder = holder,
        .info = info,
        .name = name,
        .descriptor = descriptor,
        .argument_types = types,
        .vtable_index = VTABLE_DIRECT,
        .access = access,
        .argument_count = count,
        .result_type = type_of_letter(*descriptor_result(descriptor->text)),
    };
    method_set_first_code(method);
    return method;
}
