/* The compiler's generic vectors, for any processor. */
#define KERNELS cop_kernels_portable
#define VECTOR_BYTES 16
#define FILTER_BLOCK_ROWS 3
#define PRODUCT_ROWS 4
#define PRODUCT_VECTORS 2

#include "cpu/kernels/vectors.h"
#include <math.h>

typedef guint32 Unsigneds __attribute__((vector_size(VECTOR_BYTES)));

ALWAYS_INLINE Ints low_halves(Ints pairs)
{
    return (Ints)((Unsigneds)pairs << 16) >> 16;
}

ALWAYS_INLINE Ints multiply_pairs(Ints a, Ints b)
{
    return low_halves(a) * low_halves(b) + (a >> 16) * (b >> 16);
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
    mask &= (Ints){1, 2, 4, 8};
    return (guint)(mask[0] | mask[1] | mask[2] | mask[3]);
}

ALWAYS_INLINE Doubles larger(Doubles a, Doubles b)
{
    return choose((DoubleBits)(a > b), a, b);
}

ALWAYS_INLINE Doubles smaller(Doubles a, Doubles b)
{
    return choose((DoubleBits)(a < b), a, b);
}

ALWAYS_INLINE Doubles square_root(Doubles value)
{
    return (Doubles){sqrt(value[0]), sqrt(value[1])};
}

ALWAYS_INLINE Floats float_roots(Floats value)
{
    return (Floats){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
}

#include "cpu/kernels/all.h"
