/* Vector types of VECTOR_BYTES, which the including file defines. */
#pragma once

#include "cpu/kernels/kernels.h"
#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

/* Stops GCC from copying each sum between registers on every step. */
#if defined(__AVX2__) && !defined(__clang__) && (VECTOR_BYTES == 32 || defined(__AVX512F__))
#define KEEP_IN_REGISTER(vector) __asm__("" : "+v"(vector))
#else
#define KEEP_IN_REGISTER(vector) ((void)0)
#endif

#define DOUBLE_LANES (VECTOR_BYTES / 8)
#define FLOAT_LANES (VECTOR_BYTES / 4)

typedef double Doubles __attribute__((vector_size(VECTOR_BYTES)));
typedef guint64 DoubleBits __attribute__((vector_size(VECTOR_BYTES)));
typedef float Floats __attribute__((vector_size(VECTOR_BYTES)));
typedef gint32 Ints __attribute__((vector_size(VECTOR_BYTES)));

#define DEFINE_LOAD(name, Vector, Element)                                                         \
    ALWAYS_INLINE Vector name(const Element *source)                                               \
    {                                                                                              \
        Vector vector;                                                                             \
        memcpy(&vector, source, sizeof vector);                                                    \
        return vector;                                                                             \
    }

DEFINE_LOAD(load_doubles, Doubles, double)
DEFINE_LOAD(load_floats, Floats, float)
DEFINE_LOAD(load_ints, Ints, gint32)

ALWAYS_INLINE Doubles all_doubles(double value)
{
    return value - (Doubles){0};
}

/* The lanes of `value` where `mask` is set, and 0 elsewhere. */
ALWAYS_INLINE Doubles where(DoubleBits mask, Doubles value)
{
    return (Doubles)(mask & (DoubleBits)value);
}

ALWAYS_INLINE Doubles choose(DoubleBits mask, Doubles yes, Doubles no)
{
    return (Doubles)((mask & (DoubleBits)yes) | (~mask & (DoubleBits)no));
}

ALWAYS_INLINE Doubles absolute(Doubles value)
{
    return (Doubles)((DoubleBits)value & (G_MAXUINT64 >> 1));
}

/* What each instruction set provides. */

/* Each lane holds two 16-bit integers: multiplies those of `a` and `b` and adds the products. */
ALWAYS_INLINE Ints multiply_pairs(Ints a, Ints b);

/* c - a b, fused or not. Only code whose bounds allow for either may use them. */
ALWAYS_INLINE Floats subtract_product(Floats c, Floats a, Floats b);
ALWAYS_INLINE Doubles subtract_double_product(Doubles c, Doubles a, Doubles b);

/* A bit for each lane of a comparison's answer. */
ALWAYS_INLINE guint lane_bits(Ints mask);

/* a > b ? a : b, so `b` if either is NaN. */
ALWAYS_INLINE Doubles larger(Doubles a, Doubles b);

/* a < b ? a : b */
ALWAYS_INLINE Doubles smaller(Doubles a, Doubles b);

ALWAYS_INLINE Doubles square_root(Doubles value);
ALWAYS_INLINE Floats float_roots(Floats value);
