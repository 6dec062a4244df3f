/* BigInteger's products, by GMP's functions for natural numbers. GMP is loaded when it is first needed. Its numbers are
 * limbs of 64 bits, with the least significant first, so a magnitude's words are reversed on the way in and out. */
#include "vm/intrinsics/big_integers.h"

#include "vm/base/fatal.h"
#include "vm/base/memory.h"

#include <dlfcn.h>
#include <gmp.h>
#include <pthread.h>
#include <x86intrin.h>

enum {
    STACK_LIMBS = 1024,      /* longer products use the C heap */
    MAX_STEPS = 1 << 20,     /* of word by word: a fraction of a millisecond, since a body cannot stop for a pause */
    MAX_MODULUS_LIMBS = 256, /* the library asks for no more */
};

#define GMP_FUNCTIONS(X) X(mul) X(sqr) X(addmul_1) X(add_n) X(sub_n) X(cmp)

static struct {
#define AS_POINTER(name) __typeof__(__gmpn_##name) *name;
    GMP_FUNCTIONS(AS_POINTER)
    bool is_loaded; /* stored with release */
} gmp;

static void load_gmp(void) {
    void *library = dlopen("libgmp.so.10", RTLD_LAZY | RTLD_LOCAL);
    if (library == NULL)
        refuse("cannot load GMP, which multiplies BigIntegers: %s", dlerror());
#define AS_LOOKUP(name) gmp.name = (__typeof__(gmp.name))dlsym(library, "__gmpn_" #name);
    GMP_FUNCTIONS(AS_LOOKUP)
    __atomic_store_n(&gmp.is_loaded, true, __ATOMIC_RELEASE);
}

ALWAYS_INLINE void require_gmp(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (UNLIKELY(!__atomic_load_n(&gmp.is_loaded, __ATOMIC_ACQUIRE)))
        pthread_once(&once, load_gmp);
}

ALWAYS_INLINE mp_size_t limbs_for(int32_t word_count) {
    return ((mp_size_t)word_count + 1) / 2;
}

ALWAYS_INLINE mp_limb_t limb_at(struct object *magnitude, int32_t word_count, int32_t index) {
    return __rolq(WORD_AT(uint64_t, ints_of(magnitude) + word_count - 2 * (index + 1), 0), 32);
}

ALWAYS_INLINE void read_limbs(mp_limb_t *limbs, struct object *magnitude, int32_t word_count) {
    for (int32_t i = 0; i < word_count / 2; i++)
        limbs[i] = limb_at(magnitude, word_count, i);
    if (word_count % 2 != 0)
        limbs[word_count / 2] = ints_of(magnitude)[0];
}

ALWAYS_INLINE struct intrinsic_result give_magnitude(struct object *magnitude, const mp_limb_t *limbs,
                                                     int32_t word_count) {
    uint32_t *pair = ints_of(magnitude) + word_count;
    for (int32_t i = 0; i < word_count / 2; i++)
        memcpy(pair -= 2, &(uint64_t){__rolq(limbs[i], 32)}, sizeof(uint64_t));
    if (word_count % 2 != 0)
        ints_of(magnitude)[0] = (uint32_t)limbs[word_count / 2];
    return give_i(ref_encode(magnitude));
}

/* `y` is `x` for a square. */
ALWAYS_INLINE void multiply_limbs(mp_limb_t *product, const mp_limb_t *x, mp_size_t x_count, const mp_limb_t *y,
                                  mp_size_t y_count) {
    require_gmp();
    if (x == y)
        gmp.sqr(product, x, x_count);
    else if (x_count >= y_count)
        gmp.mul(product, x, x_count, y, y_count);
    else
        gmp.mul(product, y, y_count, x, x_count);
}

/* Like the library, it makes a new array if `product` is null or too short. */
ALWAYS_INLINE struct intrinsic_result multiply(struct thread *thread, struct object *x, int32_t x_words,
                                               struct object *y, int32_t y_words, struct object *product) {
    if (!array_has_range(x, 0, x_words) || !array_has_range(y, 0, y_words) || x_words == 0 || y_words == 0 ||
        (int64_t)x_words * y_words > MAX_STEPS)
        return DECLINED;
    if (!array_has_range(product, 0, x_words + y_words) &&
        (product = try_allocating(thread, known.arrays[TYPE_INT]->index, x_words + y_words)) == NULL)
        return DECLINED;
    mp_size_t x_count = limbs_for(x_words), y_count = limbs_for(y_words), count = x_count + y_count;
    mp_limb_t stack[2 * STACK_LIMBS];
    mp_limb_t *limbs = count <= STACK_LIMBS ? stack : memory_new(2 * count * sizeof *limbs);
    mp_limb_t *x_limbs = limbs + count, *y_limbs = x == y && x_words == y_words ? x_limbs : x_limbs + x_count;
    read_limbs(x_limbs, x, x_words);
    if (y_limbs != x_limbs)
        read_limbs(y_limbs, y, y_words);
    multiply_limbs(limbs, x_limbs, x_count, y_limbs, y_count);
    struct intrinsic_result result = give_magnitude(product, limbs, x_words + y_words);
    if (limbs != stack)
        free(limbs);
    return result;
}

LONG_BODY(big_multiply) {
    return multiply(call.self, OBJECT_ARGUMENT(0), ARGUMENT(1).i, OBJECT_ARGUMENT(2), ARGUMENT(3).i,
                    OBJECT_ARGUMENT(4));
}

LONG_BODY(big_square) {
    int32_t word_count = ARGUMENT(1).i;
    if (ARGUMENT(3).i != 2 * (int64_t)word_count || !array_has_range(OBJECT_ARGUMENT(2), 0, ARGUMENT(3).i))
        return DECLINED;
    return multiply(call.self, OBJECT_ARGUMENT(0), word_count, OBJECT_ARGUMENT(0), word_count, OBJECT_ARGUMENT(2));
}

/* x * y / 2^(32 * word_count) modulo an odd modulus (Montgomery, 1985). `inverse` is -1 / modulus, modulo 2^64. */
ALWAYS_INLINE struct intrinsic_result montgomery(struct object *x, struct object *y, struct object *modulus,
                                                 int32_t word_count, uint64_t inverse, struct object *product) {
    mp_size_t count = word_count / 2;
    if (!array_has_range(x, 0, word_count) || !array_has_range(y, 0, word_count) ||
        !array_has_range(modulus, 0, word_count) || !array_has_range(product, 0, word_count) || word_count % 2 != 0 ||
        count <= 0 || count > MAX_MODULUS_LIMBS || limb_at(modulus, word_count, 0) * inverse != UINT64_MAX)
        return DECLINED;
    mp_limb_t x_limbs[MAX_MODULUS_LIMBS], y_limbs[MAX_MODULUS_LIMBS], divisor[MAX_MODULUS_LIMBS],
        sum[2 * MAX_MODULUS_LIMBS];
    read_limbs(divisor, modulus, word_count);
    read_limbs(x_limbs, x, word_count);
    if (x != y)
        read_limbs(y_limbs, y, word_count);
    multiply_limbs(sum, x_limbs, count, x == y ? x_limbs : y_limbs, count);
    for (mp_size_t i = 0; i < count; i++) /* Each step clears a limb, which then keeps that step's carry. */
        sum[i] = gmp.addmul_1(sum + i, divisor, count, sum[i] * inverse);
    mp_limb_t carry = gmp.add_n(sum, sum, sum + count, count);
    if (carry != 0 || gmp.cmp(sum, divisor, count) >= 0)
        gmp.sub_n(sum, sum, divisor, count);
    return give_magnitude(product, sum, word_count);
}

LONG_BODY(montgomery_multiply) {
    return montgomery(OBJECT_ARGUMENT(0), OBJECT_ARGUMENT(1), OBJECT_ARGUMENT(2), ARGUMENT(3).i, ARGUMENT(4).j,
                      OBJECT_ARGUMENT(5));
}

LONG_BODY(montgomery_square) {
    return montgomery(OBJECT_ARGUMENT(0), OBJECT_ARGUMENT(0), OBJECT_ARGUMENT(1), ARGUMENT(2).i, ARGUMENT(3).j,
                      OBJECT_ARGUMENT(4));
}

/* Each word of `to` is 32 bits from two neighbours in `from`. If the arrays are the same, the order matters. */
ALWAYS_INLINE struct intrinsic_result shift(struct intrinsic_call call, int32_t count, uint32_t left_bits,
                                            bool goes_down) {
    int32_t start = ARGUMENT(2).i;
    if (!array_has_range(OBJECT_ARGUMENT(0), start, count) || !array_has_range(OBJECT_ARGUMENT(1), 1, count) ||
        left_bits - 1 >= 31)
        return DECLINED;
    uint32_t *to = ints_of(OBJECT_ARGUMENT(0)) + start;
    const uint32_t *from = ints_of(OBJECT_ARGUMENT(1));
    for (ptrdiff_t done = 0; done < count; done++) {
        ptrdiff_t i = goes_down ? count - 1 - done : done;
        to[i] = from[i] << left_bits | from[i + 1] >> (32 - left_bits);
    }
    return give_nothing();
}

LONG_BODY(big_shift_left) {
    return shift(call, ARGUMENT(4).i, ARGUMENT(3).i, false);
}

LONG_BODY(big_shift_right) {
    return (uint32_t)ARGUMENT(2).i > 1 ? DECLINED : shift(call, ARGUMENT(4).i, 32U - ARGUMENT(3).i, true);
}
