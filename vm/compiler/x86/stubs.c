/* The stubs, in assembly. The interpreter's handlers run with rsp as C leaves it after a call, and take the op, the
 * frame, the thread and `last` in rdi, rsi, rdx and rcx. Compiled code runs with rsp 8 lower, ready to call C. */
#include "vm/compiler/x86/stubs.h"

#include "vm/code/frames.h"
#include "vm/compiler/runtime/slow_paths.h"
#include "vm/heap/access.h"
#include "vm/interp/threaded_code.h"
#include "vm/library/intrinsics.h"
#include "vm/model/dispatch.h"
#include "vm/runtime/monitor.h"

#include <string.h>

#define CALLED_BY_STUB static __attribute__((used, noipa))
#ifdef __clang__
#define noipa noinline
#endif

CALLED_BY_STUB void before_write(struct thread *self, uint64_t holder, uint64_t value, narrow_ref *slot) {
    barrier_before_write(&heap_barriers, heap_barriers.kinds, &self->mutator, ref_decode(holder), slot, value);
}

CALLED_BY_STUB void remember(struct thread *self, __attribute__((unused)) uint64_t holder, uint64_t value,
                             narrow_ref *slot) {
    barrier_after_write(&heap_barriers, BARRIER_CROSS_REGION, &self->mutator, slot, value);
}

CALLED_BY_STUB uint64_t load(struct thread *self, uint64_t holder, __attribute__((unused)) uint64_t value,
                             narrow_ref *slot) {
    return barrier_load(&heap_barriers, heap_barriers.kinds, &self->mutator, ref_decode(holder), slot);
}

CALLED_BY_STUB uint64_t heal(struct thread *self, __attribute__((unused)) uint64_t holder, uint64_t value,
                             narrow_ref *slot) {
    return barrier_loaded(&heap_barriers, &self->mutator, slot, value);
}

CALLED_BY_STUB uint64_t load_referent(struct thread *self, uint64_t holder, __attribute__((unused)) uint64_t value,
                                      narrow_ref *slot) {
    struct object *object = ref_decode(holder);
    return ref_encode(field_load_unknown_ref(&self->mutator, object, (char *)slot - (char *)object));
}

CALLED_BY_STUB uint64_t search_supertypes(__attribute__((unused)) struct thread *self, const struct class *class,
                                          const struct class *target) {
    return class_search_supertypes(class, target);
}

CALLED_BY_STUB uint64_t enter_inflated(struct thread *self, narrow_ref object) {
    return monitor_enter_if_inflated(self, ref_decode(object));
}

CALLED_BY_STUB uint64_t exit_inflated(struct thread *self, narrow_ref object) {
    return monitor_exit_if_inflated(self, ref_decode(object));
}

#define SET(name, value) __asm__(".set " #name ", %c0" : : "i"(value))
#define HEADER_OFFSET(member) ((int)offsetof(struct frame_header, member) - (int)sizeof(struct frame_header))

/* Never called: it only holds the text, so that C can supply the offsets. */
static __attribute__((used)) void define_stubs(void) {
    SET(RETURN_OP, HEADER_OFFSET(return_op));
    SET(DISTANCE, HEADER_OFFSET(distance_bytes));
    SET(CODE, HEADER_OFFSET(code));
    SET(RETURN_ADDRESS, HEADER_OFFSET(return_address));
    SET(CALL_RESULT, (int)offsetof(struct op, result) - (int)sizeof(struct op));
    SET(OP_BYTES, sizeof(struct op));
    SET(ANCHOR_SLOTS, offsetof(struct thread, stack.anchor.slots));
    SET(ANCHOR_PC, offsetof(struct thread, stack.anchor.pc));
    SET(EXCEPTION, offsetof(struct thread, exception));
    SET(METHOD_CODE, offsetof(struct method, code));
    SET(METHOD_ENTRY, offsetof(struct method, entry));
    SET(METHOD_INTRINSIC, offsetof(struct method, intrinsic));
    SET(OBJECT_HASH, INTRINSIC_object_hash);
    SET(HASH, offsetof(struct object, hash));
    SET(FIRST_OP, offsetof(struct threaded_code, ops) - offsetof(struct threaded_code, code));
    SET(POLL_LIMIT, offsetof(struct thread, poll_limit));
    SET(DISPATCH_CACHE, offsetof(struct class, dispatch_cache));
    SET(CACHE_MASK, offsetof(struct dispatch_cache, mask));
    SET(CACHE_DECLARED, offsetof(struct dispatch_cache, entries[0].declared));
    SET(CACHE_SELECTED, offsetof(struct dispatch_cache, entries[0].selected));
    SET(INTERFACES, offsetof(struct class, interfaces));
    SET(INTERFACE_COUNT, offsetof(struct class, interface_count));
    SET(CLASS_SHIFT, STATUS_CLASS_SHIFT);
    SET(PATCH_BYTES, INVALIDATION_PATCH_BYTES);
    _Static_assert(sizeof(struct dispatch_entry) == 16, "stub_call_interface shifts by 4");
    /* clang-format off */
    __asm__(
        ".pushsection .text.stubs, \"ax\"\n"
        ".macro STUB name\n"
        "    .globl \\name; .hidden \\name; .type \\name, @function; .balign 16\n"
        "\\name:\n"
        ".endm\n"

        "STUB stub_enter_from_c\n"
        "    .cfi_startproc\n"
        "    .irp r, rbx, rbp, r12, r13, r14, r15, rax\n"
        "        push %\\r; .cfi_adjust_cfa_offset 8; .cfi_rel_offset %\\r, 0\n"
        "    .endr\n"
        "    call slow_enter\n"
        "    .irp r, rcx, r15, r14, r13, r12, rbp, rbx\n"
        "        pop %\\r; .cfi_adjust_cfa_offset -8\n"
        "    .endr\n"
        "    ret\n"
        "    .cfi_endproc\n"

        "STUB stub_enter_loop\n"
        "    mov %rsi, %rbp; mov %rdx, %r15\n"
        "    mov ANCHOR_PC(%r15), %r11\n"
        "    jmp 1f\n"
        "STUB stub_enter_method\n"
        "    mov %rsi, %rbp; mov %rdx, %r15; mov %rcx, %rax\n"
        "    mov METHOD_ENTRY(%rax), %r11\n"
        "    lea stub_call_interpreted(%rip), %r10\n"
        "    cmp %r10, %r11; je 3f\n" /* Its code has just been retired. */
        "    mov (%rbp), %rdi; mov 8(%rbp), %rsi; mov 16(%rbp), %rdx; mov 24(%rbp), %rcx; mov 32(%rbp), %r8; mov 40(%rbp), %r9\n"
        "1:  sub $8, %rsp\n"
        "    lea ops_return_to_compiled + OP_BYTES(%rip), %r10\n"
        "    cmp %r10, RETURN_OP(%rbp); je 2f\n"
        "    call *%r11\n"
        ".globl stub_return_to_interpreter; .hidden stub_return_to_interpreter\n"
        "stub_return_to_interpreter:\n"
        "    add $8, %rsp\n"
        "    mov RETURN_OP(%rbp), %rdi; mov %rbp, %rsi; sub DISTANCE(%rbp), %rsi; mov %r15, %rdx; mov %rax, %rcx\n"
        "    movzwl CALL_RESULT(%rdi), %eax; mov %rcx, (%rsi, %rax, 8)\n"
        "    jmp *(%rdi)\n"
        "2:  push RETURN_ADDRESS(%rbp)\n" /* The frame's caller is compiled already. */
        "    jmp *%r11\n"

        "STUB stub_call_interpreted\n"
        "    cmpb $OBJECT_HASH, METHOD_INTRINSIC(%rax); jne 1f\n" /* Hash tables reach it through the vtable. */
        "    mov HASH(, %rdi, 8), %r10d; test %r10d, %r10d; jz 1f\n"
        "    mov %r10d, %eax; ret\n"
        "1:  pop RETURN_ADDRESS(%rbp); add $8, %rsp\n"
        "    mov %rdi, (%rbp); mov %rsi, 8(%rbp); mov %rdx, 16(%rbp); mov %rcx, 24(%rbp); mov %r8, 32(%rbp); mov %r9, 40(%rbp)\n"
        "    lea ops_return_to_compiled + OP_BYTES(%rip), %r10\n"
        "    mov %r10, RETURN_OP(%rbp); movq $0, DISTANCE(%rbp)\n"
        "3:  mov METHOD_CODE(%rax), %r10; mov %r10, CODE(%rbp)\n"
        "    lea FIRST_OP(%r10), %rdi; mov %rbp, %rsi; mov %r15, %rdx; mov %rax, %rcx\n"
        "    cmp POLL_LIMIT(%r15), %rbp; ja slow_enter\n"
        "    jmp *(%rdi)\n"

        "STUB stub_return_to_compiled\n"
        "    mov %rsi, %rbp; mov %rdx, %r15; mov %rcx, %rax\n"
        "    sub $8, %rsp; push RETURN_ADDRESS(%rbp)\n"
        "    ret\n"

        "STUB stub_resume_thawed\n"
        "    mov %rsi, %rbp; mov %rdx, %r15; mov %rcx, %rax\n"
        "    sub $8, %rsp\n"
        "    jmp *RETURN_ADDRESS(%rbp)\n"

        "STUB stub_enter_handler\n"
        "    mov %rsi, %rbp; mov %rdx, %r15; mov %ecx, %eax\n"
        "    sub $8, %rsp\n"
        "    jmp *ANCHOR_PC(%r15)\n"

        "STUB stub_call_interface\n" /* as dispatch_cached */
        "    mov (, %rdi, 8), %ebx; shr $CLASS_SHIFT, %ebx\n"
        "    lea class_table(%rip), %r11; mov (%r11, %rbx, 8), %rbx; mov DISPATCH_CACHE(%rbx), %rbx\n"
        "1:  and CACHE_MASK(%rbx), %eax; mov %eax, %r11d; shl $4, %r11d\n"
        "    mov CACHE_DECLARED(%rbx, %r11), %r12; cmp %r10, %r12; jne 2f\n"
        "    mov CACHE_SELECTED(%rbx, %r11), %rax\n"
        "    jmp *METHOD_ENTRY(%rax)\n"
        "2:  inc %eax; test %r12, %r12; jnz 1b\n"
        "    mov (%rsp), %rax\n"
        "    .irp r, rdi, rsi, rdx, rcx, r8, r9, rax; push %\\r; .endr\n"
        "    mov %rdi, %rcx; mov %r15, %rdi; mov %rbp, %rsi; mov %rax, %rdx; mov %r10, %r8\n"
        "    call compiled_select\n"
        "    .irp r, r10, r9, r8, rcx, rdx, rsi, rdi; pop %\\r; .endr\n"
        "    test %rax, %rax; jz .Lunwind\n"
        "    jmp *METHOD_ENTRY(%rax)\n"
        ".Lunwind:\n"
        "    add $16, %rsp; lea op_unwind(%rip), %rax\n"
        "    jmp .Linterpret\n"

        "STUB stub_call_foreign\n"
        "    .cfi_startproc; .cfi_undefined rip\n" /* A crash report's C frames end here. */
        "    mov (%rsp), %rcx; dec %rcx; mov %rcx, ANCHOR_PC(%r15)\n"
        "    mov %r15, %rsi; mov %rbp, %rdx\n"
        "    sub $8, %rsp; call *%rax; add $8, %rsp\n"
        "    cmpl $0, EXCEPTION(%r15); jne .Lunwind\n" /* The function has thrown through JNI. */
        "    ret\n"
        "    .cfi_endproc\n"

        "STUB stub_search_interfaces\n" /* The target is in r11 too. */
        "    push %rax; push %rcx\n"
        "    mov 32(%rsp), %rax; mov INTERFACE_COUNT(%rax), %ecx; mov INTERFACES(%rax), %rax\n"
        "1:  sub $1, %ecx; jb 2f\n"
        "    cmp %r11, (%rax, %rcx, 8); jne 1b\n"
        "2:  setae %r11b; movzbl %r11b, %r11d\n"
        "    pop %rcx; pop %rax\n"
        "    ret $16\n"

        ".macro MOVE_REGISTERS move_integer, move_floating, offset\n"
        "    \\move_integer rax, 0; \\move_integer rcx, 1; \\move_integer rdx, 2; \\move_integer rsi, 6; \\move_integer rdi, 7\n"
        "    \\move_integer r8, 8; \\move_integer r9, 9; \\move_integer r10, 10\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; \\move_floating \\n; .endr\n"
        ".endm\n"
        ".macro SAVE r, n; mov %\\r, 8 * \\n(%rsp); .endm\n"
        ".macro RESTORE r, n; mov 8 * \\n(%rsp), %\\r; .endm\n"
        ".macro SAVE_XMM n; movq %xmm\\n, 128 + 8 * \\n(%rsp); .endm\n"
        ".macro RESTORE_XMM n; movq 128 + 8 * \\n(%rsp), %xmm\\n; .endm\n"

        "STUB stub_slow_path\n"
        "    sub $264, %rsp\n"
        "    MOVE_REGISTERS SAVE, SAVE_XMM; SAVE rbx, 3; SAVE r12, 12; SAVE r13, 13; SAVE r14, 14\n"
        "    mov %r15, %rdi; mov %rbp, %rsi; mov 264(%rsp), %rdx; mov %rsp, %rcx\n"
        "    call compiled_slow_path\n"
        "    test %rax, %rax; jnz 1f\n"
        "    MOVE_REGISTERS RESTORE, RESTORE_XMM; RESTORE rbx, 3; RESTORE r12, 12; RESTORE r13, 13; RESTORE r14, 14\n"
        "    add $264, %rsp\n"
        "    ret\n"
        "1:  add $264 + 16, %rsp\n"
        ".Linterpret:\n" /* with the op in rax and `last` in rdx, in the frame at the anchor */
        "    mov %rax, %rdi; mov %rdx, %rcx; mov %r15, %rdx; mov ANCHOR_SLOTS(%r15), %rsi\n"
        "    jmp *(%rdi)\n"

        "STUB stub_invalidated\n"
        "    pop %rdx; sub $PATCH_BYTES, %rdx\n"
        "    mov %r15, %rdi; mov %rbp, %rsi; mov %rax, %rcx\n"
        "    call compiled_return_to_invalid\n"
        "    add $8, %rsp\n"
        "    jmp .Linterpret\n"

        ".macro KEEPING_REGISTERS function\n"
        "STUB stub_\\function\n"
        "    sub $264, %rsp\n"
        "    MOVE_REGISTERS SAVE, SAVE_XMM\n"
        "    mov %r15, %rdi; mov 280(%rsp), %rsi; mov 272(%rsp), %rdx; mov %r11, %rcx\n"
        "    call \\function\n"
        "    mov %rax, %r11\n"
        "    MOVE_REGISTERS RESTORE, RESTORE_XMM\n"
        "    add $264, %rsp\n"
        "    ret $16\n"
        ".endm\n"
        ".irp function, before_write, remember, load, heal, load_referent, search_supertypes, compiled_allocate_at_once, enter_inflated, exit_inflated\n"
        "    KEEPING_REGISTERS \\function\n"
        ".endr\n"
        ".hidden op_unwind, ops_return_to_compiled, class_table, slow_enter\n"
        ".popsection\n");
    /* clang-format on */
}

stub stub_invalidated __attribute__((visibility("hidden")));

void make_invalidation_patch(const char *return_address, uint8_t patch[INVALIDATION_PATCH_BYTES]) {
    enum { CALL_RELATIVE = 0xE8 };
    int32_t distance_bytes = (int32_t)((const char *)stub_invalidated - (return_address + INVALIDATION_PATCH_BYTES));
    patch[0] = CALL_RELATIVE;
    memcpy(patch + 1, &distance_bytes, sizeof distance_bytes);
}
