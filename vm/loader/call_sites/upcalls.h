/* Linkage that the class library carries out: the VM resolves the pool's entries and calls MethodHandleNatives. */
#ifndef VM_LOADER_CALL_SITES_UPCALLS_H
#define VM_LOADER_CALL_SITES_UPCALLS_H

#include "vm/loader/call_sites/call_sites.h"

/* These fill the site's target and appendix from an entry of the pool. False means that they have thrown. */
MUST_CHECK bool upcall_link_call_site(struct thread *self, struct class *from, unsigned index, struct call_site *site);
MUST_CHECK bool upcall_link_polymorphic(struct thread *self, struct class *from, struct class *class, unsigned index,
                                        struct call_site *site);

/* Initialises the class of the site's target, and keeps it loaded as long as `from` is. */
MUST_CHECK bool call_site_keep_target(struct thread *self, struct class *from, const struct call_site *site);

#endif
