/* The type rules of the instructions that name no field or method (JVMS 4.10.1.9). Most follow from the effect in the
 * opcode table. */
#include "vm/classfile/specified_names.h"
#include "vm/loader/verifying/checker.h"

bool check_pool_entry(struct checker *checker, unsigned index, unsigned tags) {
    const char *class_name = checker->host->class_name->text;
    if (index == 0 || index >= checker->file->constant_count)
        return checker_reject(checker, "Illegal constant pool index %u in class %s", index, class_name);
    return (tags & 1U << checker->file->tags[index]) ||
           checker_reject(checker, "Illegal type at constant pool entry %u in class %s", index, class_name);
}

static bool apply_effect(struct checker *checker, enum opcode opcode) {
    const char *effect = opcode_infos[opcode].effect, *arrow = effect;
    while (*arrow != '>')
        arrow++;
    for (const char *operand = arrow; operand-- > effect;)
        if (!checker_pop(checker, vtype_of_letter(*operand)))
            return false;
    return arrow[1] == '\0' || checker_push(checker, vtype_of_letter(arrow[1]));
}

/* Returns the local's type, or VTYPE_TOP. */
static vtype read_local(struct checker *checker, uint32_t index, vtype wanted) {
    bool is_wide = vtype_is_wide(wanted);
    if (index + is_wide >= checker->method->max_locals)
        return checker_reject(checker, is_wide ? "get long/double overflows locals" : "Local variable table overflow");
    vtype found = is_wide && checker->locals[index + 1] != VTYPE_UPPER_HALF ? VTYPE_TOP : checker->locals[index];
    if (found == wanted || (wanted == VTYPE_ANY_REFERENCE && vtype_is_reference(found)))
        return found;
    checker_reject(checker, "Bad local variable type");
    return checker_explain(checker, "locals", index, found, wanted);
}

static bool check_load(struct checker *checker, const struct instruction *load) {
    vtype type = read_local(checker, load->index, vtype_of_letter("IJFDA"[load->opcode - OP_iload]));
    return type && checker_push(checker, type);
}

static bool check_store(struct checker *checker, const struct instruction *store) {
    vtype type = checker_pop(checker, vtype_of_letter("IJFDA"[store->opcode - OP_istore]));
    uint32_t end = store->index + 1 + vtype_is_wide(type);
    if (!type || end > checker->method->max_locals)
        return checker_reject(checker, "Local variable table overflow");
    checker->locals[end - 1] = VTYPE_UPPER_HALF;
    checker->locals[store->index] = type;
    checker->local_count = end > checker->local_count ? end : checker->local_count;
    checker->handlers_are_stale = true;
    return true;
}

/* Whether the slots from `start` to `end` of the stack are whole values. */
static bool are_values(const vtype *start, const vtype *end) {
    for (const vtype *slot = start; slot < end; slot++)
        if (*slot == VTYPE_TOP)
            return false;
    return start == end || *start != VTYPE_UPPER_HALF;
}

static bool check_shuffle(struct checker *checker, enum opcode opcode) {
    unsigned moved = shuffle_of(opcode).moved_slots, passed = shuffle_of(opcode).passed_slots;
    if (checker->stack_depth < moved + passed)
        return checker_reject(checker, "Operand stack underflow");
    vtype *top = checker->stack + checker->stack_depth, *bottom = top - moved - passed;
    if (!are_values(top - moved, top) || !are_values(bottom, top - moved))
        return checker_reject(checker, BAD_OPERAND);
    if (opcode == OP_swap) {
        vtype lower = bottom[0];
        bottom[0] = bottom[1];
        bottom[1] = lower;
    } else if (opcode <= OP_pop2) {
        checker->stack_depth -= moved;
    } else {
        checker->stack_depth += moved;
        if (checker->stack_depth > checker->method->max_stack)
            return checker_reject(checker, "Operand stack overflow");
        for (vtype *slot = top; slot-- > bottom;)
            slot[moved] = *slot;
        for (unsigned i = 0; i < moved; i++)
            bottom[i] = top[i];
    }
    return true;
}

/* `letters` are those that the component's descriptor may start with; NULL for any. */
static vtype pop_array(struct checker *checker, enum opcode opcode, const char *letters) {
    vtype array = checker_pop(checker, VTYPE_ANY_REFERENCE);
    if (array == VTYPE_NULL ||
        (vtype_is_array(array) && (letters == NULL || strchr(letters, vtype_name(array).text[1]) != NULL)))
        return array;
    return checker_reject(checker, BAD_OPERAND " in %s", opcode_infos[opcode].name);
}

static bool check_element_access(struct checker *checker, enum opcode opcode) {
    static const char *const components[] = {"I", "J", "F", "D", "L[", "BZ", "C", "S"};
    bool is_store = opcode >= OP_iastore;
    const char *letters = components[opcode - (is_store ? OP_iastore : OP_iaload)];
    vtype element = *letters == 'L' ? VTYPE_OBJECT : vtype_of_letter(*letters);
    if ((is_store && !checker_pop(checker, element)) || !checker_pop(checker, VTYPE_INT))
        return false;
    vtype array = pop_array(checker, opcode, letters);
    if (is_store || !array)
        return array;
    return checker_push(checker, opcode != OP_aaload   ? element
                                 : array == VTYPE_NULL ? VTYPE_NULL
                                                       : vtype_component(array));
}

static vtype constant_type(const struct classfile *file, unsigned index) {
    switch (file->tags[index]) {
    case CONSTANT_INTEGER:
        return VTYPE_INT;
    case CONSTANT_FLOAT:
        return VTYPE_FLOAT;
    case CONSTANT_LONG:
        return VTYPE_LONG;
    case CONSTANT_DOUBLE:
        return VTYPE_DOUBLE;
    case CONSTANT_STRING:
        return VTYPE_LITERAL(STRING_CLASS);
    case CONSTANT_CLASS:
        return VTYPE_LITERAL(CLASS_CLASS);
    case CONSTANT_METHOD_HANDLE:
        return VTYPE_LITERAL(METHOD_HANDLE_CLASS);
    case CONSTANT_METHOD_TYPE:
        return VTYPE_LITERAL(METHOD_TYPE_CLASS);
    case CONSTANT_DYNAMIC:
        return vtype_of_descriptor(pool_member_descriptor(file, index)->text);
    default:
        return VTYPE_TOP;
    }
}

static bool check_constant(struct checker *checker, const struct instruction *ldc) {
    if (!check_pool_entry(checker, ldc->index, ~0U))
        return false;
    vtype type = constant_type(checker->file, ldc->index);
    bool fits = type != VTYPE_TOP && vtype_is_wide(type) == (ldc->opcode == OP_ldc2_w);
    return fits ? checker_push(checker, type) : check_pool_entry(checker, ldc->index, 0);
}

static bool check_switch(struct checker *checker, const struct instruction *instruction) {
    const uint8_t *code = checker->method->code;
    for (uint32_t bci = checker->bci + 1; bci % 4 != 0 && checker->file->major < JAVA_7; bci++)
        if (code[bci] != 0)
            return checker_reject(checker, "Nonzero padding byte in lookupswitch or tableswitch");
    if (!checker_pop(checker, VTYPE_INT) || !frames_check_branch(checker, instruction->target_bci))
        return false;
    int32_t key = 0, checked_bci = instruction->target_bci;
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        int32_t previous_key = key, target_bci = instruction_case(code, checker->bci, i, &key);
        if (i > 0 && key <= previous_key)
            return checker_reject(checker, "Bad lookupswitch instruction");
        if (target_bci != checked_bci && !frames_check_branch(checker, target_bci))
            return false;
        checked_bci = target_bci;
    }
    return true;
}

static bool check_return(struct checker *checker, enum opcode opcode) {
    const char *result = descriptor_result(checker->method->member.descriptor->text);
    if (opcode == OP_return) {
        if (*result != 'V')
            return checker_reject(checker, "Method expects a return value");
        return !checker->this_is_uninitialized || strcmp(checker->method->member.name->text, "<init>") != 0 ||
               checker_reject(checker, "Constructor must call super() or this() before return");
    }
    vtype found = checker_pop(checker, vtype_of_letter(*opcode_infos[opcode].effect));
    if (!found || *result == 'V')
        return checker_reject(checker, "Method does not expect a return value");
    vtype wanted = vtype_of_descriptor(result);
    if (is_assignable(checker, found, wanted))
        return true;
    checker_reject(checker, "Bad return type");
    return checker_explain(checker, "stack", checker->stack_depth, found, wanted);
}

static bool check_primitive_array(struct checker *checker, unsigned type) {
#define AS_NAME(NAME, LETTER, ...) [TYPE_##NAME] = {'[', LETTER},
    static const char names[TYPE_REF][3] = {PRIMITIVE_TYPES(AS_NAME)};
    if (type < TYPE_BOOLEAN || type > TYPE_LONG)
        return checker_reject(checker, "Illegal newarray instruction");
    return checker_pop(checker, VTYPE_INT) && checker_push(checker, vtype_of_name(names[type], 2));
}

static bool push_array_of(struct checker *checker, vtype component) {
    struct name_slice name = vtype_name(component);
    if (strspn(name.text, "[") >= MAX_DIMENSIONS)
        return checker_reject(checker, "Illegal anewarray instruction, array has more than 255 dimensions");
    char *text = arena_new(&checker->arena, name.length + sizeof "[L;");
    char *end = mempcpy(stpcpy(text, vtype_is_array(component) ? "[" : "[L"), name.text, name.length);
    if (!vtype_is_array(component))
        *end++ = ';';
    if (end - text > VTYPE_MAX_NAME_BYTES)
        return checker_reject(checker, "Illegal anewarray instruction, the array's name is too long");
    return checker_push(checker, vtype_of_name(text, end - text));
}

static bool check_multiarray(struct checker *checker, vtype type, const struct instruction *instruction) {
    if (!vtype_is_array(type))
        return checker_reject(checker, "Illegal constant pool index in multianewarray instruction");
    if (instruction->value == 0 || (size_t)instruction->value > strspn(vtype_name(type).text, "["))
        return checker_reject(checker, "Illegal dimension in multianewarray instruction: %d", instruction->value);
    for (int32_t i = 0; i < instruction->value; i++)
        if (!checker_pop(checker, VTYPE_INT))
            return false;
    return checker_push(checker, type);
}

static bool check_class_instruction(struct checker *checker, const struct instruction *instruction) {
    if (!check_pool_entry(checker, instruction->index, 1U << CONSTANT_CLASS))
        return false;
    vtype type = checker_class_at(checker, instruction->index);
    switch (instruction->opcode) {
    case OP_new:
        return vtype_is_array(type) ? checker_reject(checker, "Illegal new instruction")
                                    : checker_push(checker, VTYPE_UNINITIALIZED + checker->bci);
    case OP_anewarray:
        return checker_pop(checker, VTYPE_INT) && push_array_of(checker, type);
    case OP_multianewarray:
        return check_multiarray(checker, type, instruction);
    default:
        return checker_pop(checker, VTYPE_OBJECT) &&
               checker_push(checker, instruction->opcode == OP_checkcast ? type : VTYPE_INT);
    }
}

bool check_instruction(struct checker *checker, const struct instruction *instruction) {
    enum opcode opcode = instruction->opcode;
    switch (opcode) {
    case OP_aconst_null:
        return checker_push(checker, VTYPE_NULL);
    case OP_ldc:
    case OP_ldc2_w:
        return check_constant(checker, instruction);
    case OP_iload ... OP_aload:
        return check_load(checker, instruction);
    case OP_istore ... OP_astore:
        return check_store(checker, instruction);
    case OP_iinc:
        return read_local(checker, instruction->index, VTYPE_INT);
    case OP_iaload ... OP_saload:
    case OP_iastore ... OP_sastore:
        return check_element_access(checker, opcode);
    case OP_pop ... OP_swap:
        return check_shuffle(checker, opcode);
    case OP_jsr:
    case OP_ret:
        return checker_reject(checker, "Bad instruction: %x", checker->method->code[checker->bci]);
    case OP_tableswitch:
    case OP_lookupswitch:
        return check_switch(checker, instruction);
    case OP_ireturn ... OP_return:
        return check_return(checker, opcode);
    case OP_getstatic ... OP_putfield:
        return check_field_instruction(checker, instruction);
    case OP_invokevirtual ... OP_invokedynamic:
        return check_invocation(checker, instruction);
    case OP_new:
    case OP_anewarray:
    case OP_multianewarray:
    case OP_checkcast:
    case OP_instanceof:
        return check_class_instruction(checker, instruction);
    case OP_newarray:
        return check_primitive_array(checker, instruction->index);
    case OP_arraylength:
        return pop_array(checker, opcode, NULL) && checker_push(checker, VTYPE_INT);
    case OP_athrow:
        return checker_pop(checker, VTYPE_THROWABLE);
    default:
        return apply_effect(checker, opcode) &&
               (!(opcode_infos[opcode].traits & BRANCHES) || frames_check_branch(checker, instruction->target_bci));
    }
}
