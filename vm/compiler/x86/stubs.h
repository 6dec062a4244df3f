/* The code between compiled code and the rest of the VM. It is part of this library, so start-up makes none. */
#ifndef VM_COMPILER_X86_STUBS_H
#define VM_COMPILER_X86_STUBS_H

#include "vm/interp/ops.h"

#pragma GCC visibility push(hidden)

typedef void stub(void);

/* Handlers of the interpreter's. The first runs `slow_enter` for a call from C. The others enter compiled code: the
 * method in `last`; a loop, or a handler with the exception in `last`, whose address is the anchor's pc; and the caller
 * of an interpreted method that has returned, or of one that a thaw stands in for. */
handler stub_enter_from_c, stub_enter_method, stub_enter_loop, stub_enter_handler, stub_return_to_compiled,
    stub_resume_thawed;

/* The entry of a method that is not compiled, and where a compiled method returns to an interpreted caller. */
stub stub_call_interpreted, stub_return_to_interpreter;
/* With the declared method in r10 and its dispatch hash in eax. */
stub stub_call_interface;
/* Finishes the anchor, and calls the `image_caller` in rax for the entry point in edi. */
stub stub_call_foreign;
/* Saves the registers and calls `compiled_slow_path`. */
stub stub_slow_path;

/* These take a holder and a value from the C stack and a slot in the scratch register, which also takes their result.
 * They change no other register. The searches take a class and a target instead. */
stub stub_before_write, stub_remember, stub_load, stub_heal, stub_load_referent;
stub stub_search_supertypes, stub_search_interfaces;
/* The same, with a class index and a length. */
stub stub_compiled_allocate_at_once;
/* The same, with an object twice. They give 0 unless its monitor is inflated, and they have entered or left it. */
stub stub_enter_inflated, stub_exit_inflated;

/* What invalidation writes at the return address of each call, so that the frame is deoptimised when it gets there. */
enum { INVALIDATION_PATCH_BYTES = 5 };
void make_invalidation_patch(const char *return_address, uint8_t patch[INVALIDATION_PATCH_BYTES]);

/* Makes a fault at an implicit null check go to that check's exit. */
void null_faults_install(void);

#pragma GCC visibility pop

#endif
