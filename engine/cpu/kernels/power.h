/* Powers by plain arithmetic, so that every lane and instruction set rounds alike. */
#pragma once

#include "cpu/kernels/vectors.h"
#include <math.h>

#define EXPONENT_SHIFT 52
#define EXPONENT_BIAS 1023

/* Adding this leaves a small integer in the low bits of a double. */
#define INTEGER_SHIFTER 0x1.8p52

/* For x > 0, by the series of 2 atanh((m - 1) / (m + 1)) on a mantissa m near 1. */
ALWAYS_INLINE Doubles binary_logarithm(Doubles x)
{
    DoubleBits one = (DoubleBits)all_doubles(1), shifter = (DoubleBits)all_doubles(INTEGER_SHIFTER);
    DoubleBits biased =
        ((DoubleBits)x + one - (DoubleBits)all_doubles(M_SQRT1_2)) >> EXPONENT_SHIFT;
    Doubles mantissa = (Doubles)((DoubleBits)x + one - (biased << EXPONENT_SHIFT));
    Doubles exponent = (Doubles)(shifter + biased) - (INTEGER_SHIFTER + EXPONENT_BIAS);

    Doubles ratio = (mantissa - 1) / (mantissa + 1), square = ratio * ratio;
    Doubles series = all_doubles(2 * M_LOG2E / 17);
    UNROLLED
    for (int odd = 15; odd > 0; odd -= 2)
        series = series * square + 2 * M_LOG2E / odd;
    return exponent + ratio * series;
}

/* 2^y for y < 1023; anything below 2^-1020 comes out as that. */
ALWAYS_INLINE Doubles binary_exponential(Doubles y)
{
    static const double inverse_factorials[] = {
        1,         1,          1. / 2,      1. / 6,       1. / 24,       1. / 120,       1. / 720,
        1. / 5040, 1. / 40320, 1. / 362880, 1. / 3628800, 1. / 39916800, 1. / 479001600,
    };
    y = larger(y, all_doubles(-1020));
    Doubles shifted = y + INTEGER_SHIFTER;
    Doubles rest = (y - (shifted - INTEGER_SHIFTER)) * M_LN2;
    Doubles series = all_doubles(inverse_factorials[12]);
    UNROLLED
    for (int term = 11; term >= 0; term--)
        series = series * rest + inverse_factorials[term];
    return (Doubles)((DoubleBits)series + ((DoubleBits)shifted << EXPONENT_SHIFT));
}

/* x^p for x >= 0, to about 1e-14. */
ALWAYS_INLINE Doubles power(Doubles x, double p)
{
    return where((DoubleBits)(x > 0), binary_exponential(binary_logarithm(x) * p));
}

static inline void raise_all(const double *values, gint64 count, double exponent, double *out)
{
    for (gint64 i = 0; i < count; i += DOUBLE_LANES) {
        Doubles raised = power(load_doubles(values + i), exponent);
        memcpy(out + i, &raised, sizeof raised);
    }
}

/* The power of two that brings x, which is not negative, into [1/2, 1). */
ALWAYS_INLINE Doubles normalising_factor(Doubles x)
{
    DoubleBits biased = (DoubleBits)x >> EXPONENT_SHIFT;
    return (Doubles)((2 * EXPONENT_BIAS - 1 - biased) << EXPONENT_SHIFT);
}
