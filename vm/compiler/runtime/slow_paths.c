/* Serving compiled code at its sites. Anything here that may reach a safepoint may find the code invalid afterwards. */
#include "vm/compiler/runtime/slow_paths.h"

#include "vm/compiler/runtime/records.h"
#include "vm/compiler/runtime/stress.h"
#include "vm/compiler/x86/machine.h"
#include "vm/compiler/x86/stubs.h"
#include "vm/heap/access.h"
#include "vm/heap/heap.h"
#include "vm/heap/host.h"
#include "vm/interp/failures.h"
#include "vm/interp/tiers.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/runtime/continuation.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/objects.h"
#include "vm/thread/safepoint.h"

#include <stdio.h>
#include <string.h>

/* A trap costs far less than a compilation, and each one adds to the profile. So code is kept until it has had this
 * many; but code that is entered at a loop would only be entered again at once. */
enum { TRAP_LIMIT = 20, LOOP_TRAP_LIMIT = 2 };

const struct op ops_return_to_compiled[2] = {{.result = 0}, {.run = stub_return_to_compiled}};
static const struct op op_enter_handler = {.run = stub_enter_handler};
static const struct next_step GO_BACK = {NULL}, UNWIND = {&op_unwind};

/* A compiled frame that has stopped at a site. */
struct stop {
    struct compiled_code *code;
    const struct site *site;
    const struct site_action *action;
    union value *slots;
};

static struct stop stop_at(struct frame_anchor frame) {
    const struct code *code = code_cache_find(frame.pc);
    const struct site *site = code_site_at(code, frame.pc);
    return (struct stop){compiled_code_of(code), site, &compiled_code_of(code)->actions[site - code->sites],
                         frame.slots};
}

static union value operand(const struct stop *stop, unsigned position) {
    const struct state_entry *first = &stop->code->code.states[stop->site->state - stop->action->operand_count];
    return place_value(stop->code, stop->slots, first[position].value.place);
}

static struct object *object_operand(const struct stop *stop, unsigned position) {
    return ref_decode(operand(stop, position).ref);
}

static const char *event_name(enum history event) {
    return event == HISTORY_THREW      ? "an exception"
           : event == HISTORY_UNTAKEN  ? "a path that was left out"
           : event == HISTORY_CLASS    ? "another class"
           : event == HISTORY_DECLINED ? "an intrinsic's rare case"
           : event == HISTORY_GUESSED  ? "a guess before a loop"
           : event == HISTORY_HOISTED  ? "a check before a loop"
                                       : "something unresolved";
}

/* The code has met what it speculated against. */
static void note_trap(const struct stop *stop, enum history event) {
    struct compiled_code *code = stop->code;
    struct method *method = code->code.scopes[stop->site->scope].method;
    profile_note(tiers_profile(method), stop->site->bci, event);
    if (compiler_options.prints_traps)
        printf("Deoptimising %u at %s::%s @ %u, for %s\n", code->id, method->holder->external_name, method->name->text,
               stop->site->bci, event_name(event));
    bool is_hasty = code->loop_insn != NO_LOOP || !compiler_options.interprets_first;
    if (++code->trap_count >= (is_hasty ? LOOP_TRAP_LIMIT : TRAP_LIMIT))
        record_retire(code, event_name(event));
}

static struct next_step serve_trap(struct thread *self, const struct stop *stop) {
    if (!compiler_options.deoptimizes_a_lot || !stress_has_struck(self))
        note_trap(stop, stop->action->event);
    return deoptimize(self, REENTER_BEFORE, NULL, false);
}

/* A poll's instruction may have no site in the interpreter to throw from, so an exception that another thread has sent
 * is handed back, for the interpreter's next poll. */
static struct next_step serve_poll(struct thread *self, const struct stop *stop) {
    bool is_entry = stop->action->action == ACTION_ENTER;
    if (__atomic_load_n(&self->poll_limit, __ATOMIC_RELAXED) == NULL)
        thread_poll(self);
    if (exception_pending(self)) {
        root_store(&self->sent_exception, exception_take(self));
        thread_request_poll(self);
    } else if (!stop->code->is_invalid && !(is_entry && stop->slots + stop->code->needed_slots > self->stack.end)) {
        return GO_BACK;
    }
    return deoptimize(self, is_entry ? REENTER_AT_START : REENTER_BEFORE, NULL, false);
}

static void prepare_if_fresh(struct thread *self, struct object *object) {
    if (object_class(object)->component == NULL || array_length(object) <= MAX_FRESH_ELEMENTS)
        object_prepare_fresh_stores(&self->mutator, object);
}

narrow_ref compiled_allocate_at_once(struct thread *self, uint32_t class_index, uint32_t length) {
    enum { MAX_LENGTH = 1 << 16 }; /* A longer array is worth the full slow path, which checks its length. */
    /* To tell the site, the VM would need the frame. */
    if (length > MAX_LENGTH || collector->claim_site != NULL)
        return 0;
    struct object *object = heap_allocate_without_collecting(self, class_index, length);
    if (object != NULL)
        prepare_if_fresh(self, object);
    return ref_encode(object);
}

static struct next_step serve_allocation(struct thread *self, const struct stop *stop) {
    const struct site_action *action = stop->action;
    unsigned length_count =
        action->action == ACTION_NEW_MULTI ? action->operand_count - 1U : action->action == ACTION_NEW_ARRAY;
    struct class *class = (struct class *)operand(stop, 0).bits;
    int32_t lengths[UINT8_MAX];
    for (unsigned i = 0; i < length_count; i++)
        lengths[i] = operand(stop, 1 + i).i;
    struct object *object =
        length_count == 0 ? instance_new(self, class) : array_new_multi(self, class, lengths, length_count);
    if (object == NULL)
        return UNWIND;
    if (stop->code->is_invalid)
        return deoptimize(self, REENTER_BEFORE, NULL, false);
    prepare_if_fresh(self, object);
    for (unsigned i = 1 + length_count; i < action->operand_count; i++)
        prepare_if_fresh(self, object_operand(stop, i));
    stop->slots[action->result_slot] = value_object(object);
    return GO_BACK;
}

/* A virtual thread can leave its carrier to wait for a monitor only from the interpreter. */
static struct next_step serve_object(struct thread *self, const struct stop *stop) {
    enum action action = stop->action->action;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle object = handle_new(&scope, object_operand(stop, 0));
    if (action == ACTION_UNLOCK)
        monitor_exit(self, object);
    else if (action == ACTION_FINALIZABLE)
        object_register_finalizer(self, object);
    else if (!continuation_may_unmount(self))
        monitor_enter(self, object);
    else if (!monitor_enter_briefly(self, handle_get(object)))
        return deoptimize(self, REENTER_BEFORE, NULL, false);
    return exception_pending(self)  ? UNWIND
           : stop->code->is_invalid ? deoptimize(self, REENTER_AFTER, NULL, false)
                                    : GO_BACK;
}

static void throw_for(struct thread *self, const struct stop *stop) {
    switch (stop->action->action) {
    case ACTION_THROW:
        throw_object(self, object_operand(stop, 0));
        break;
    case ACTION_THROW_NULL_POINTER:
        throw_plain(self, EXC_NULL_POINTER);
        break;
    case ACTION_THROW_ZERO_DIVISOR:
        throw_zero_divisor(self);
        break;
    case ACTION_THROW_INDEX:
        throw_index(self, operand(stop, 0).i, operand(stop, 1).i);
        break;
    case ACTION_THROW_CAST:
        throw_cast(self, object_class(object_operand(stop, 0)), (const struct class *)operand(stop, 1).bits);
        break;
    default:
        throw_array_store(self, object_class(object_operand(stop, 0)));
    }
}

static struct next_step serve(struct thread *self, const struct stop *stop) {
    switch (stop->action->action) {
    case ACTION_TRAP:
        return serve_trap(self, stop);
    case ACTION_ENTER:
    case ACTION_POLL:
        return serve_poll(self, stop);
    case ACTION_NEW:
    case ACTION_NEW_ARRAY:
    case ACTION_NEW_MULTI:
        return serve_allocation(self, stop);
    case ACTION_LOCK:
    case ACTION_UNLOCK:
    case ACTION_FINALIZABLE:
        return serve_object(self, stop);
    default:
        throw_for(self, stop);
        return UNWIND;
    }
}

/* The registers go into the frame, where its reference map and its state can name them. */
struct next_step compiled_slow_path(struct thread *self, union value *slots, const char *return_address,
                                    union value *registers) {
    self->stack.anchor = (struct frame_anchor){slots, return_address - 1};
    struct stop stop = stop_at(self->stack.anchor);
    union value *saved = slots + stop.code->slot_count;
    memcpy(saved, registers, REGISTER_COUNT * sizeof *saved);
    struct next_step next = serve(self, &stop);
    if (next.op != NULL || stop.action->action == ACTION_UNLOCK) /* See passes/fences.c. */
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (next.op == NULL)
        memcpy(registers, saved, XMM0 * sizeof *saved);
    return next;
}

static void anchor_at_caller(struct thread *self, union value *callee_slots, const char *return_address) {
    self->stack.anchor = (struct frame_anchor){
        callee_slots - code_cache_find(return_address - 1)->callee_distance_slots, return_address - 1};
}

struct next_step compiled_return_to_invalid(struct thread *self, union value *callee_slots, const char *return_address,
                                            uint64_t result) {
    anchor_at_caller(self, callee_slots, return_address);
    return deoptimize(self, REENTER_AFTER, &(union value){result}, stop_at(self->stack.anchor).action->gives_reference);
}

struct method *compiled_select(struct thread *self, union value *callee_slots, const char *return_address,
                               narrow_ref receiver, struct method *declared) {
    anchor_at_caller(self, callee_slots, return_address);
    return method_select(self, object_class(ref_decode(receiver)), declared);
}

const struct op *compiled_catch(struct thread *self) {
    struct stop stop = stop_at(self->stack.anchor);
    if (stop.action->handling == HANDLING_POP) {
        self->stack.anchor = frame_caller(self->stack.anchor);
        return NULL;
    }
    if (stop.action->handling == HANDLING_LAND && !stop.code->is_invalid) {
        self->stack.anchor.pc = stop.code->code.start + stop.action->landing_bytes;
        return &op_enter_handler;
    }
    if (stop.action->handling == HANDLING_DEOPTIMIZE && stop.action->event != 0)
        note_trap(&stop, HISTORY_THREW);
    deoptimize(self, REENTER_THROWING, NULL, false);
    return NULL;
}
