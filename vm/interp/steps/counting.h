/* The counters that find hot code and fill in profiles. Threads race on them, and may lose a count. */
#ifndef VM_INTERP_STEPS_COUNTING_H
#define VM_INTERP_STEPS_COUNTING_H

#include "vm/code/profile.h"
#include "vm/interp/steps/control.h"

ALWAYS_INLINE bool has_counted_down(struct machine *m) {
    return UNLIKELY(--((struct op *)m->pc)->countdown < 0);
}

STEP(count_entry) {
    return has_counted_down(m) ? slow_hot : NULL;
}

STEP(linked) {
    return step_count_entry(m);
}

STEP(count_loop) {
    ((struct op *)m->pc)->count++;
    return has_counted_down(m) ? slow_hot_loop : NULL;
}

STEP(profile_entry) {
    struct profile *profile = m->pc->profile;
    profile->call_count++;
    return UNLIKELY((profile->countdown -= PROFILE_CALL_WEIGHT) < 0) ? slow_compile : NULL;
}

STEP(profile_loop) {
    ++*m->pc->counter;
    return UNLIKELY(--m->pc->profile->countdown < 0) ? slow_compile_loop : NULL;
}

STEP(count) {
    ++*m->pc->counter;
    return NULL;
}

STEP(count_jump) {
    ++*m->pc->counter;
    return jump_by(m, m->pc->distance_bytes);
}

STEP(count_class) {
    struct class_profile *seen = m->pc->classes;
    if (in_ref(m, 0) == 0) {
        seen->null_count++;
        return NULL;
    }
    uint32_t index = object_class_index(ref_decode(in_ref(m, 0)));
    if (LIKELY(seen->classes[0] == index))
        seen->counts[0]++;
    else if (seen->classes[1] == index)
        seen->counts[1]++;
    else if (seen->classes[1] != 0)
        seen->other_count++;
    else
        return slow_new_class;
    return NULL;
}

STEP(tally) {
    ((struct op *)m->pc)->count++;
    return NULL;
}

#endif
