/* The type rules of field accesses and invocations (JVMS 4.10.1.9), and the check of protected members (4.10.1.8). */
#include "vm/loader/verifying/checker.h"

static vtype owner_of(const struct checker *checker, unsigned member) {
    return checker_class_at(checker, checker->file->constants[member].first);
}

static bool is_super(const struct checker *checker, vtype type) {
    return checker->file->super_class != 0 && type == checker_class_at(checker, checker->file->super_class);
}

/* Another package's protected member may be used only through this class or a subclass. */
static bool may_use_through(struct checker *checker, unsigned member, vtype receiver) {
    vtype owner = owner_of(checker, member);
    if (receiver == checker->this_type || owner == checker->this_type)
        return true;
    if (!checker_is_yes(checker, checker->host->is_protected_elsewhere(checker->host, vtype_name(owner), member)))
        return checker->verdict == VERDICT_SOUND;
    if (vtype_is_array(receiver) && vtype_equals(owner, VTYPE_OBJECT) &&
        strcmp(pool_member_name(checker->file, member)->text, "clone") == 0)
        return true; /* An array's `clone` is public. */
    return !vtype_equals(receiver, VTYPE_OBJECT) && is_assignable(checker, receiver, checker->this_type);
}

static bool pop_receiver(struct checker *checker, const struct instruction *instruction) {
    const char *fault = instruction->opcode == OP_putfield ? BAD_OPERAND " in putfield" : BAD_OPERAND;
    vtype receiver = checker_pop_or(checker, owner_of(checker, instruction->index), fault);
    return receiver &&
           (may_use_through(checker, instruction->index, receiver) ||
            checker_reject(checker, "Bad access to protected data in %s", opcode_infos[instruction->opcode].name));
}

/* A constructor may set its own class's fields before it calls another constructor. */
static bool is_early_store(const struct checker *checker, unsigned member) {
    const struct classfile *file = checker->file;
    if (checker->stack_depth == 0 || checker->stack[checker->stack_depth - 1] != VTYPE_UNINITIALIZED_THIS ||
        owner_of(checker, member) != checker->this_type)
        return false;
    for (unsigned i = 0; i < file->field_count; i++)
        if (file->fields[i].member.name == pool_member_name(file, member) &&
            file->fields[i].member.descriptor == pool_member_descriptor(file, member))
            return true;
    return false;
}

bool check_field_instruction(struct checker *checker, const struct instruction *instruction) {
    unsigned member = instruction->index;
    if (!check_pool_entry(checker, member, 1U << CONSTANT_FIELDREF))
        return false;
    if (instruction->opcode >= OP_getfield && vtype_is_array(owner_of(checker, member)))
        return checker_reject(checker, "Expecting reference to class in class %s at constant pool index %u",
                              checker->host->class_name->text, member);
    vtype type = vtype_of_descriptor(pool_member_descriptor(checker->file, member)->text);
    switch (instruction->opcode) {
    case OP_getstatic:
        return checker_push(checker, type);
    case OP_putstatic:
        return checker_pop(checker, type);
    case OP_getfield:
        return pop_receiver(checker, instruction) && checker_push(checker, type);
    default:
        return checker_pop(checker, type) &&
               (is_early_store(checker, member) ? checker_pop(checker, VTYPE_UNINITIALIZED_THIS) != VTYPE_TOP
                                                : pop_receiver(checker, instruction));
    }
}

static void replace_all(vtype *slots, uint32_t count, vtype old, vtype new) {
    for (uint32_t i = 0; i < count; i++)
        if (slots[i] == old)
            slots[i] = new;
}

static bool check_construction(struct checker *checker, unsigned member) {
    vtype object = checker_pop(checker, VTYPE_ANY_REFERENCE), owner = owner_of(checker, member),
          made = checker->this_type;
    if (object == VTYPE_UNINITIALIZED_THIS) {
        if (owner != checker->this_type && !is_super(checker, owner))
            return checker_reject(checker, "Bad <init> method call");
    } else if (vtype_is_new_object(object)) {
        /* A stack map may name a `new` that lies ahead, and has not been checked. */
        unsigned class = read_u16(checker->method->code + (object - VTYPE_UNINITIALIZED) + 1);
        if (!check_pool_entry(checker, class, 1U << CONSTANT_CLASS))
            return false;
        made = checker_class_at(checker, class);
        if (made != owner)
            return checker_reject(checker, "Call to wrong <init> method");
        if (!may_use_through(checker, member, made))
            return checker_reject(checker, "Bad access to protected <init> method");
    } else {
        return checker_reject(checker, "Bad operand type when invoking <init>");
    }
    replace_all(checker->locals, checker->local_count, object, made);
    replace_all(checker->stack, checker->stack_depth, object, made);
    /* A constructor that throws leaves its object half made, so a handler may use it neither as new nor as initialised.
     */
    if (!frames_check_handlers(checker))
        return false;
    checker->this_is_uninitialized &= object != VTYPE_UNINITIALIZED_THIS;
    return true;
}

static bool check_special_owner(struct checker *checker, unsigned member) {
    const struct classfile *file = checker->file;
    vtype owner = owner_of(checker, member);
    if (owner == checker->this_type || is_super(checker, owner))
        return true;
    for (unsigned i = 0; i < file->interfaces.count; i++)
        if (owner == checker_class_at(checker, file->interfaces.indices[i]))
            return true;
    if (!is_assignable(checker, checker->this_type, owner))
        return checker_reject(checker,
                              "Bad invokespecial instruction: current class isn't assignable to reference class.");
    return file->tags[member] == CONSTANT_METHODREF ||
           checker_reject(
               checker, "Bad invokespecial instruction: interface method reference is in an indirect superinterface.");
}

static unsigned method_tags(const struct checker *checker, enum opcode opcode) {
    if (opcode == OP_invokeinterface || opcode == OP_invokedynamic)
        return 1U << (opcode == OP_invokedynamic ? CONSTANT_INVOKE_DYNAMIC : CONSTANT_INTERFACE_METHODREF);
    bool allows_interface = opcode != OP_invokevirtual && checker->file->major >= JAVA_8;
    return 1U << CONSTANT_METHODREF | (unsigned)allows_interface << CONSTANT_INTERFACE_METHODREF;
}

static bool check_spare_operands(struct checker *checker, const struct instruction *call, const char *descriptor) {
    const uint8_t *operands = checker->method->code + checker->bci;
    if (call->opcode == OP_invokedynamic)
        return read_u16(operands + 3) == 0 ||
               checker_reject(checker, "Third and fourth operand bytes of invokedynamic must be zero");
    if ((unsigned)call->value != descriptor_parameter_slots(descriptor) + 1)
        return checker_reject(checker, "Inconsistent args count operand in invokeinterface");
    return operands[4] == 0 || checker_reject(checker, "Fourth operand byte of invokeinterface must be zero");
}

/* Pops the arguments, last first. Returns the result's descriptor, or NULL. */
static const char *pop_arguments(struct checker *checker, const char *descriptor) {
    vtype parameters[MAX_ARGUMENT_SLOTS];
    unsigned count = 0;
    for (descriptor++; *descriptor != ')'; count++) {
        if (count == MAX_ARGUMENT_SLOTS) {
            checker_reject(checker, "Too many arguments in method signature");
            return NULL;
        }
        parameters[count] = vtype_read(&descriptor);
    }
    while (count > 0)
        if (!checker_pop(checker, parameters[--count]))
            return NULL;
    return descriptor + 1;
}

static bool check_receiver(struct checker *checker, const struct instruction *call) {
    switch (call->opcode) {
    case OP_invokevirtual:
        return pop_receiver(checker, call);
    case OP_invokespecial:
        return checker_pop(checker, checker->this_type);
    case OP_invokeinterface:
        return checker_pop(checker, owner_of(checker, call->index));
    default:
        return true;
    }
}

bool check_invocation(struct checker *checker, const struct instruction *call) {
    unsigned member = call->index;
    if (!check_pool_entry(checker, member, method_tags(checker, call->opcode)))
        return false;
    const char *name = pool_member_name(checker->file, member)->text,
               *descriptor = pool_member_descriptor(checker->file, member)->text;
    if (call->opcode >= OP_invokeinterface && !check_spare_operands(checker, call, descriptor))
        return false;
    bool constructs = *name == '<';
    if (constructs && (call->opcode != OP_invokespecial || strcmp(name, "<init>") != 0))
        return checker_reject(checker, "Illegal call to internal method");
    if (!constructs && call->opcode == OP_invokespecial && !check_special_owner(checker, member))
        return false;
    const char *result = pop_arguments(checker, descriptor);
    if (result == NULL || !(constructs ? check_construction(checker, member) : check_receiver(checker, call)))
        return false;
    return *result == 'V' || checker_push(checker, vtype_of_descriptor(result));
}
