#include "data/tally.h"

#include <float.h>
#include <math.h>

#define BIN_BITS 32
#define LOWEST_EXPONENT (DBL_MIN_EXP - 2 * DBL_MANT_DIG)

void cop_tally_init(CopTally *tally)
{
    *tally = (CopTally){.minimum = INFINITY, .undefined = {G_MAXINT32, G_MAXINT32}};
}

void cop_tally_add_sum(CopTally *tally, long double sum)
{
    if (!isfinite(sum))
        return;
    int exponent = 0;
    __int128 mantissa = (gint64)ldexpl(frexpl(sum, &exponent), DBL_MANT_DIG);
    int place = exponent - DBL_MANT_DIG - LOWEST_EXPONENT;
    tally->bins[place / BIN_BITS] += mantissa << place % BIN_BITS;
}

void cop_tally_note_undefined(CopTally *tally, gint32 first, gint32 second)
{
    gint32 *pair = tally->undefined;
    if (first < pair[0] || (first == pair[0] && second < pair[1])) {
        pair[0] = first;
        pair[1] = second;
    }
}

void cop_tally_merge(CopTally *tally, const CopTally *other)
{
    tally->minimum = fmin(tally->minimum, other->minimum);
    tally->maximum = fmax(tally->maximum, other->maximum);
    tally->count += other->count;
    tally->underflows += other->underflows;
    cop_tally_note_undefined(tally, other->undefined[0], other->undefined[1]);
    for (int bin = 0; bin < COP_TALLY_BINS; bin++)
        tally->bins[bin] += other->bins[bin];
}

double cop_tally_get_mean(const CopTally *tally)
{
    long double sum = 0;
    for (int bin = 0; bin < COP_TALLY_BINS; bin++)
        sum += ldexpl((long double)tally->bins[bin], LOWEST_EXPONENT + bin * BIN_BITS);
    return fmin(fmax((double)(sum / tally->count), tally->minimum), tally->maximum);
}
