#include "vm/model/root_access.h"

struct barriers heap_barriers;
narrow_ref (*root_heal)(narrow_ref *root, narrow_ref value);
