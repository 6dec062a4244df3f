/* What the register allocator and the runtime know of the machine.
 *
 * Compiled code keeps its frame in rbp and its thread in r15, and uses r11 and xmm15 as scratch registers. An int or a
 * reference is always zero-extended. The first six arguments are passed where C passes them, floats and doubles as
 * their bits, and any others in the callee's slots. The result comes back in rax, again as bits. A method moves its
 * return address from the C stack to its frame's header, so rsp never moves, and all of a Java call is on the Java
 * stack. */
#ifndef VM_COMPILER_X86_MACHINE_H
#define VM_COMPILER_X86_MACHINE_H

#include "vm/compiler/ir/kernel.h"

enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    XMM0,
    XMM15 = XMM0 + 15,
    REGISTER_COUNT,
    K0 = REGISTER_COUNT /* the first of the masks, which only vectors.c uses */
};
enum { NO_REGISTER = -1, FRAME = RBP, THREAD = R15, SCRATCH = R11, FLOATING_SCRATCH = XMM15 };
enum { ARGUMENT_REGISTER_COUNT = 6, MAX_TEMPORARIES = 1 };

#define INTEGER_REGISTERS 0x0000FFFFU
#define FLOATING_REGISTERS 0xFFFF0000U

extern const int8_t argument_registers[ARGUMENT_REGISTER_COUNT], total_registers[KERNEL_MAX_TOTALS];

struct demands {
    uint32_t reserved;  /* registers that must be empty as the node starts, even of its inputs */
    uint32_t clobbered; /* those that it destroys once it has read its inputs */
    uint8_t temporary_count;
    int8_t result;          /* one of those two sets, or NO_REGISTER for any */
    bool is_result_apart;   /* it is written while the inputs and the state are still needed */
    bool is_result_in_slot; /* a parameter that does not arrive in a register */
};

struct demands machine_demands(const struct node *node);
/* If not, the input may also be in its slot, or be a constant that is in no register. */
bool machine_needs_register(const struct node *node, uint32_t position);
/* Where the node would like that input to be, or NO_REGISTER. */
int8_t machine_input_hint(const struct node *node, uint32_t position);
uint32_t machine_usable_registers(void);
bool machine_has_fma(void);
/* Makes the machine's choices for the kernel. False if this processor cannot run it. */
bool machine_plan_kernel(struct kernel *kernel);

#endif
