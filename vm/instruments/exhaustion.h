/* Says why the heap ran out, when the reason is not simply that live objects fill it. */
#ifndef VM_INSTRUMENTS_EXHAUSTION_H
#define VM_INSTRUMENTS_EXHAUSTION_H

void exhaustion_start(void);
/* Until this is called, holes are not reported: the VM says instead that the heap is too small to start in. */
void exhaustion_note_java_started(void);

#endif
