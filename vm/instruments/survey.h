/* The VM's own look at the heap, on which verification, the census and heap dumps stand. It parses the extents that
 * the collector reports and traces from the roots, with no code of the collector's, and writes nothing in the heap.
 * In a pause, or between pause_inspection_begin and _end, which stop the collector's threads too. It stops the VM if
 * the heap is malformed. */
#ifndef VM_INSTRUMENTS_SURVEY_H
#define VM_INSTRUMENTS_SURVEY_H

#include <midden/collector.h>

enum byte_class { BYTES_LIVE, BYTES_DEAD, BYTES_PADDING, BYTES_FREE, BYTES_RESERVE, BYTE_CLASSES };

enum survey_reach {
    SURVEY_LIVE,       /* what must be kept: through strong, soft and final references */
    SURVEY_OBTAINABLE, /* all that a mutator might yet touch: also through weak roots and every referent */
};

/* Before a survey whose caller reads slots itself or keeps objects: runs the load barrier on every slot that can be
 * reached, so that no object moves meanwhile. Other surveys follow forwarding addresses, and count old copies as dead.
 */
void survey_heal(void);

/* `occasion` opens each report. `check_edge` is as in `struct collector`, or NULL. */
void survey_begin(const char *occasion, enum survey_reach wanted,
                  const char *(*check_edge)(struct object *holder, narrow_ref *slot));
void survey_end(void);
size_t survey_span_bytes(void); /* from the heap's base to the end of the last extent */
size_t survey_heap_bytes(void); /* in all the extents */

/* Visits every committed byte in order of address. A live or dead piece is one object. */
typedef void piece_visitor(void *context, enum byte_class kind, char *start, size_t size_bytes);
void survey_visit(piece_visitor *visit, void *context);

/* The trace of SURVEY_LIVE alone, whose cost does not grow with the garbage: the heap is neither parsed nor checked.
 * Returns the number of objects reached. Until survey_end_trace, `survey_has_reached` says which they are. */
size_t survey_begin_trace(const char *occasion);
bool survey_has_reached(const struct object *object);
void survey_end_trace(void);

#endif
