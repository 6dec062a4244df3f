#include "vm/library/release.h"

bool release_is_among(enum releases releases) {
    return releases & ONLY_17;
}
