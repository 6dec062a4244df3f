/* Keeps transparent huge pages from undoing the return of small ones.
 *
 * In the background, Linux fills up any 2 MB block that may be a huge page, however little of it is in use. A collector
 * that gives back scattered pages and commits as many elsewhere would so come to hold up to twice -Xmx. Therefore a
 * block may be a huge page only while none of its pages has been given back. */
#ifndef VM_HEAP_HUGE_PAGES_H
#define VM_HEAP_HUGE_PAGES_H

#include <stdbool.h>
#include <stddef.h>

/* From any thread, for whole pages of the heap: they are being given back, or else committed. */
void huge_pages_note(void *start, size_t size_bytes, bool is_given_back);

#endif
