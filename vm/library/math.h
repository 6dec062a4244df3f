/* The functions of java.lang.Math that are not simply the C library's. Every engine calls these, so that a result is
 * the same hot or cold. Math, unlike StrictMath, allows an error of 1 ulp, and glibc keeps within that; but programs
 * lean on results that HotSpot happens to get exactly right, so those are right here too. */
#ifndef VM_LIBRARY_MATH_H
#define VM_LIBRARY_MATH_H

/* Past this size glibc reduces an angle with too few bits, and is several ulp out near a multiple of pi/2. For such an
 * angle, run the library's Java code. */
#define MATH_ANGLE_LIMIT 1e8

double math_pow(double base, double exponent);
double math_log10(double number);

#endif
