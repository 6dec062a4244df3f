/* Says why the heap ran out, when the reason is not simply that live objects fill it. */
#ifndef VM_INSTRUMENTS_EXHAUSTION_H
#define VM_INSTRUMENTS_EXHAUSTION_H

void exhaustion_start(void);

#endif
