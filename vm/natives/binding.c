/* Binding native methods, and calling those whose body is a JNI function. Calls are made directly, by the x86-64 System
 * V convention, unless they have more than STACK_WORDS arguments beyond the registers; libffi makes those. */
#include "vm/natives/binding.h"

#include "vm/base/log.h"
#include "vm/library/methods.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/entry.h"
#include "vm/natives/jni/functions.h"
#include "vm/natives/lookup.h"
#include "vm/natives/system/mapping_faults.h"
#include "vm/runtime/threads.h"

#include <ffi.h>

enum { INTEGER_REGISTERS = 6, FLOAT_REGISTERS = 8, STACK_WORDS = 2 * INTEGER_REGISTERS };

/* A method's `native_binding`. */
struct jni_binding {
    void *function; /* NULL until found or registered; relaxed, as it points at code */
    native_function *caller;
    ffi_cif *interface; /* only for call_through_ffi */
};

/* A structure of this shape is returned in the two registers that hold an integer result and a floating one. */
struct result_registers {
    uint64_t integer;
    double floating;
};

enum call_shape { SHAPE_INTEGERS, SHAPE_FLOATS, SHAPE_STACK };

#define INTEGER_TYPES uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t
#define FLOAT_TYPES double, double, double, double, double, double, double, double
#define INTEGERS(w) (w)[0], (w)[1], (w)[2], (w)[3], (w)[4], (w)[5]
#define FLOATS(f) f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7]

typedef struct result_registers integer_function(INTEGER_TYPES);
typedef struct result_registers mixed_function(INTEGER_TYPES, FLOAT_TYPES);
/* What overflows either kind of register goes on the stack, a word each, in order. */
typedef struct result_registers long_function(INTEGER_TYPES, FLOAT_TYPES, INTEGER_TYPES, INTEGER_TYPES);

JavaVM *jni_java_vm;

/* NULL when it has thrown. */
ALWAYS_INLINE void *bound_function(struct thread *self, struct method *method) {
    struct jni_binding *binding = method->native_binding;
    void *function = __atomic_load_n(&binding->function, __ATOMIC_RELAXED);
    if (UNLIKELY(function == NULL) && (function = lookup_jni_function(self, method)) != NULL)
        __atomic_store_n(&binding->function, function, __ATOMIC_RELAXED);
    return function;
}

/* The environment, then the class if the method is static. Returns how many it wrote. */
ALWAYS_INLINE unsigned leading_arguments(struct thread *thread, const struct method *method, uint64_t *words) {
    words[0] = (uintptr_t)thread_env(thread);
    if (!(method->access & ACC_STATIC))
        return 1;
    words[1] = (uintptr_t)handle_push(&thread->handles, class_mirror(method->holder)).slot;
    return 2;
}

ALWAYS_INLINE uint64_t argument_word(union value *argument, enum type type) {
    if (type != TYPE_REF)
        return argument->bits;
    return argument->ref == 0 ? 0 : (uintptr_t)&argument->ref;
}

ALWAYS_INLINE union value java_result(struct thread *thread, enum type type, union value result) {
    return UNLIKELY(exception_pending(thread)) ? VALUE_VOID : jni_value(thread, type, (jvalue){.j = result.j});
}

ALWAYS_INLINE union value call_directly(struct thread *self, struct method *method, union value *arguments,
                                        enum call_shape shape) {
    void *function = bound_function(self, method);
    if (function == NULL)
        return VALUE_VOID;
    struct locals_mark mark = locals_open(self);
    uint64_t w[INTEGER_REGISTERS] = {0};
    double f[FLOAT_REGISTERS] = {0};
    uint64_t stack[STACK_WORDS] = {0};
    unsigned word_count = leading_arguments(self, method, w), float_count = 0, stack_count = 0;
    for (unsigned i = 0; i < method->argument_count; i++) {
        enum type type = method->argument_types[i];
        bool is_float = shape != SHAPE_INTEGERS && type_is_floating(type);
        if (shape == SHAPE_STACK && (is_float ? float_count == FLOAT_REGISTERS : word_count == INTEGER_REGISTERS))
            stack[stack_count++] = argument_word(&arguments[i], type);
        else if (is_float)
            f[float_count++] = arguments[i].d;
        else
            w[word_count++] = argument_word(&arguments[i], type);
    }
    struct result_registers registers;
    thread_enter_safe(self);
    if (shape == SHAPE_INTEGERS)
        registers = ((integer_function *)function)(INTEGERS(w));
    else if (shape == SHAPE_FLOATS)
        registers = ((mixed_function *)function)(INTEGERS(w), FLOATS(f));
    else
        registers =
            ((long_function *)function)(INTEGERS(w), FLOATS(f), INTEGERS(stack), INTEGERS(stack + INTEGER_REGISTERS));
    thread_leave_safe(self);
    union value result = {.bits = registers.integer};
    if (shape != SHAPE_INTEGERS && type_is_floating(method->result_type))
        result.d = registers.floating;
    result = java_result(self, method->result_type, result);
    locals_close(self, mark);
    return result;
}

static union value call_with_integers(struct thread *self, struct method *method, union value *arguments) {
    return call_directly(self, method, arguments, SHAPE_INTEGERS);
}

static union value call_with_floats(struct thread *self, struct method *method, union value *arguments) {
    return call_directly(self, method, arguments, SHAPE_FLOATS);
}

static union value call_with_stack(struct thread *self, struct method *method, union value *arguments) {
    return call_directly(self, method, arguments, SHAPE_STACK);
}

/* A short function of one or two doubles that uses no JNI: the thread need not become safe for it. */
static union value call_arithmetic(struct thread *self, struct method *method, union value *arguments) {
    double (*function)(JNIEnv *, jclass, double, double) = bound_function(self, method);
    return function == NULL ? VALUE_VOID
                            : (union value){.d = function(thread_env(self), NULL, arguments[0].d,
                                                          arguments[method->argument_count - 1].d)};
}

static union value call_through_ffi(struct thread *self, struct method *method, union value *arguments) {
    void *function = bound_function(self, method);
    if (function == NULL)
        return VALUE_VOID;
    ffi_cif *interface = ((struct jni_binding *)method->native_binding)->interface;
    struct locals_mark mark = locals_open(self);
    uint64_t words[interface->nargs];
    void *addresses[interface->nargs];
    unsigned count = leading_arguments(self, method, words);
    for (unsigned i = 0; i < method->argument_count; i++)
        words[count++] = argument_word(&arguments[i], method->argument_types[i]);
    for (unsigned i = 0; i < count; i++)
        addresses[i] = &words[i];
    union value result = VALUE_VOID;
    thread_enter_safe(self);
    ffi_call(interface, FFI_FN(function), &result, addresses);
    thread_leave_safe(self);
    result = java_result(self, method->result_type, result);
    locals_close(self, mark);
    return result;
}

/* A narrow integer is already widened to an int. */
static ffi_type *ffi_type_of(enum type type) {
    return type == TYPE_FLOAT ? &ffi_type_float : type == TYPE_DOUBLE ? &ffi_type_double : &ffi_type_uint64;
}

static ffi_cif *interface_new(struct method *method, unsigned leading_count) {
    unsigned count = leading_count + method->argument_count;
    ffi_cif *interface = class_metadata_new(method->holder, sizeof *interface + count * sizeof(ffi_type *));
    ffi_type **types = (ffi_type **)(interface + 1);
    for (unsigned i = 0; i < count; i++)
        types[i] = ffi_type_of(i < leading_count ? TYPE_REF : method->argument_types[i - leading_count]);
    CHECK(ffi_prep_cif(interface, FFI_DEFAULT_ABI, count, ffi_type_of(method->result_type), types) == FFI_OK);
    return interface;
}

static unsigned excess(unsigned count, unsigned limit) {
    return count > limit ? count - limit : 0;
}

static struct jni_binding *binding_of(struct method *method) {
    /* Acquire: pairs with the exchange below. */
    void *existing = __atomic_load_n(&method->native_binding, __ATOMIC_ACQUIRE);
    if (existing != NULL)
        return existing;
    struct jni_binding *binding = class_metadata_new(method->holder, sizeof *binding);
    unsigned leading_count = method->access & ACC_STATIC ? 2 : 1, float_count = 0;
    for (unsigned i = 0; i < method->argument_count; i++)
        float_count += type_is_floating(method->argument_types[i]);
    unsigned word_count = leading_count + method->argument_count - float_count;
    unsigned stack_count = excess(word_count, INTEGER_REGISTERS) + excess(float_count, FLOAT_REGISTERS);
    if (method_is_native_arithmetic(method)) {
        binding->caller = call_arithmetic;
    } else if (stack_count > STACK_WORDS) {
        binding->caller = call_through_ffi;
        binding->interface = interface_new(method, leading_count);
    } else if (stack_count > 0) {
        binding->caller = call_with_stack;
    } else {
        binding->caller =
            float_count > 0 || type_is_floating(method->result_type) ? call_with_floats : call_with_integers;
    }
    bool won = __atomic_compare_exchange_n(&method->native_binding, &existing, binding, false, __ATOMIC_ACQ_REL,
                                           __ATOMIC_ACQUIRE);
    return won ? binding : existing;
}

bool native_bind(struct thread *self, struct method *method) {
    if (method == known.file_mapper_map_method && !mapping_faults_prepare(self))
        return false;
    native_function *body = builtin_of(method);
    if (body == NULL) {
        log_line("jni+resolve", "[Dynamic-linking native method %s.%s ... JNI]", method->holder->external_name,
                 method->name->text);
        body = binding_of(method)->caller;
        if (bound_function(self, method) == NULL)
            return false;
    }
    /* Release: whoever calls the body sees the binding. */
    __atomic_store_n(&method->native, body, __ATOMIC_RELEASE);
    return true;
}

void native_register(struct method *method, void *function) {
    __atomic_store_n(&binding_of(method)->function, function, __ATOMIC_RELAXED);
}

void natives_initialize(const char *java_home) {
    java_thread_jni_functions = jni_functions_build();
    lookup_initialize(java_home);
}
