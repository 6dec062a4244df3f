/* -XX:+VerifyGC. */
#ifndef VM_INSTRUMENTS_VERIFY_H
#define VM_INSTRUMENTS_VERIFY_H

/* Checks the heap before and after every collection, and stops the VM at the first broken rule. */
void verify_start(void);

#endif
