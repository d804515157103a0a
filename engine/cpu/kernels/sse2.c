/* Any x86-64 processor. */
#define KERNELS cop_kernels_sse2
#define VECTOR_BYTES 16
#define FILTER_BLOCK_ROWS 3
#define PRODUCT_ROWS 4
#define PRODUCT_VECTORS 2

#include "cpu/kernels/vectors.h"
#include <immintrin.h>

ALWAYS_INLINE Ints multiply_pairs(Ints a, Ints b)
{
    return (Ints)_mm_madd_epi16((__m128i)a, (__m128i)b);
}

ALWAYS_INLINE Floats subtract_product(Floats c, Floats a, Floats b)
{
    return c - a * b;
}

ALWAYS_INLINE Doubles subtract_double_product(Doubles c, Doubles a, Doubles b)
{
    return c - a * b;
}

ALWAYS_INLINE guint lane_bits(Ints mask)
{
    return (guint)_mm_movemask_ps((__m128)mask);
}

ALWAYS_INLINE Doubles larger(Doubles a, Doubles b)
{
    return _mm_max_pd(a, b);
}

ALWAYS_INLINE Doubles smaller(Doubles a, Doubles b)
{
    return _mm_min_pd(a, b);
}

ALWAYS_INLINE Doubles square_root(Doubles value)
{
    return _mm_sqrt_pd(value);
}

ALWAYS_INLINE Floats float_roots(Floats value)
{
    return _mm_sqrt_ps(value);
}

#include "cpu/kernels/all.h"
