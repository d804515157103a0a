/* Builds the kernels of stored.h in f32 and in f64. The including file defines PRODUCT_ROWS and
 * PRODUCT_VECTORS: the block of sums that fits in its registers. */
#pragma once

#include "cpu/kernels/vectors.h"
#include <math.h>

#define STORED_KERNELS(suffix, lanes)                                                              \
    {                                                                                              \
        lanes, PRODUCT_ROWS, PRODUCT_VECTORS *(lanes), pack_##suffix, multiply_##suffix,           \
            store_##suffix, survey_##suffix, squared_gap_##suffix, widest_gap_##suffix             \
    }

ALWAYS_INLINE Doubles widen_f32(const float *source)
{
    Doubles wide = {0};
    UNROLLED
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
        wide[lane] = source[lane];
    return wide;
}

ALWAYS_INLINE Doubles widen_f64(const double *source)
{
    return load_doubles(source);
}

ALWAYS_INLINE guint lanes_below_f32(Floats values, Floats limits)
{
    return lane_bits(values < limits);
}

/* Each double gives two bits, of which the even ones are gathered. */
ALWAYS_INLINE guint lanes_below_f64(Doubles values, Doubles limits)
{
    guint bits = lane_bits((Ints)(values < limits)) & 0x5555;
    bits = (bits | bits >> 1) & 0x3333;
    bits = (bits | bits >> 2) & 0x0F0F;
    return (bits | bits >> 4) & 0xFF;
}

#define OWN(name) name##_f32
#define Real float
#define Reals Floats
#define LANES FLOAT_LANES
#define LOAD load_floats
#define ROOTS float_roots
#define SUBTRACT_PRODUCT subtract_product
#define NEGLIGIBLE 0x1p-60F
#include "cpu/kernels/lines.h"
#include "cpu/kernels/product.h"
#undef OWN
#undef Real
#undef Reals
#undef LANES
#undef LOAD
#undef ROOTS
#undef SUBTRACT_PRODUCT
#undef NEGLIGIBLE

#define OWN(name) name##_f64
#define Real double
#define Reals Doubles
#define LANES DOUBLE_LANES
#define LOAD load_doubles
#define ROOTS square_root
#define SUBTRACT_PRODUCT subtract_double_product
#define NEGLIGIBLE 0x1p-500
#include "cpu/kernels/lines.h"
#include "cpu/kernels/product.h"
#undef OWN
#undef Real
#undef Reals
#undef LANES
#undef LOAD
#undef ROOTS
#undef SUBTRACT_PRODUCT
#undef NEGLIGIBLE
