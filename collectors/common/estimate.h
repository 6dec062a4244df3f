/* A decaying mean of a measurement, and how far its samples stray. A zeroed one expects 0 until its first sample. */
#ifndef COMMON_ESTIMATE_H
#define COMMON_ESTIMATE_H

#include "common/module.h"

struct estimate {
    double mean, deviation;
    uint64_t count;
    double latest; /* the last sample */
};

static inline void estimate_add(struct estimate *estimate, double sample) {
    double error = sample - estimate->mean;
    estimate->count++;
    estimate->latest = sample;
    estimate->mean += error / (double)MIN(estimate->count, 4);
    estimate->deviation += (__builtin_fabs(error) - estimate->deviation) / 4;
}

/* The mean, and that many deviations to be safe. */
static inline double estimate_high(const struct estimate *estimate, double deviations) {
    return estimate->mean + deviations * estimate->deviation;
}

#endif
