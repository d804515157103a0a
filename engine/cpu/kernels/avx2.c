/* AVX2 with FMA. */
#define KERNELS cop_kernels_avx2
#define VECTOR_BYTES 32
#define FILTER_BLOCK_ROWS 6
#define PRODUCT_ROWS 6
#define PRODUCT_VECTORS 2

#include "cpu/kernels/vectors.h"
#include <immintrin.h>

ALWAYS_INLINE Ints multiply_pairs(Ints a, Ints b)
{
    return (Ints)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

ALWAYS_INLINE Floats subtract_product(Floats c, Floats a, Floats b)
{
    return _mm256_fnmadd_ps(a, b, c);
}

ALWAYS_INLINE Doubles subtract_double_product(Doubles c, Doubles a, Doubles b)
{
    return _mm256_fnmadd_pd(a, b, c);
}

ALWAYS_INLINE guint lane_bits(Ints mask)
{
    return (guint)_mm256_movemask_ps((__m256)mask);
}

ALWAYS_INLINE Doubles larger(Doubles a, Doubles b)
{
    return _mm256_max_pd(a, b);
}

ALWAYS_INLINE Doubles smaller(Doubles a, Doubles b)
{
    return _mm256_min_pd(a, b);
}

ALWAYS_INLINE Doubles square_root(Doubles value)
{
    return _mm256_sqrt_pd(value);
}

ALWAYS_INLINE Floats float_roots(Floats value)
{
    return _mm256_sqrt_ps(value);
}

#include "cpu/kernels/all.h"
