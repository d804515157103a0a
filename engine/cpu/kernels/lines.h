/* Passes over a line of reals. Included once for each precision, by precisions.h. */

static gboolean OWN(store)(const double *values, gint32 count, const double factors[2],
                           double floor, void *reals)
{
    Real *restrict out = reals;
    const double first = factors[0], second = factors[1];
    for (gint32 i = 0; i < count; i++)
        out[i] = (Real)(values[i] * first * second);

    Doubles least = all_doubles(INFINITY);
    gint32 i = 0;
    for (; i + DOUBLE_LANES <= count; i += DOUBLE_LANES)
        least = smaller(load_doubles(values + i), least);
    gboolean any = lane_bits((Ints)(least < floor)) != 0;
    for (; i < count; i++)
        any |= values[i] < floor;
    return any;
}

static CopSurvey OWN(survey)(const void *reals, gint32 count)
{
    const Real *values = reals;
    Doubles least = all_doubles(INFINITY), most = {0}, sums = {0};
    gint32 i = 0;
    for (; i + 2 * DOUBLE_LANES <= count; i += 2 * DOUBLE_LANES) {
        Doubles first = OWN(widen)(values + i), second = OWN(widen)(values + i + DOUBLE_LANES);
        least = smaller(smaller(first, second), least);
        most = larger(larger(first, second), most);
        sums += first + second;
    }
    CopSurvey survey = {INFINITY, 0, 0};
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
        survey = (CopSurvey){MIN(least[lane], survey.minimum), MAX(most[lane], survey.maximum),
                             survey.sum + sums[lane]};
    for (; i < count; i++)
        survey = (CopSurvey){MIN(values[i], survey.minimum), MAX(values[i], survey.maximum),
                             survey.sum + values[i]};
    return survey;
}

ALWAYS_INLINE double OWN(reduce_gaps)(const Real *a, const Real *b, gint64 dimensions,
                                      gboolean widest)
{
    enum {
        CHAINS = 4
    };
    Doubles totals[CHAINS] = {0};
    gint64 k = 0;
    while (k + (gint64)CHAINS * DOUBLE_LANES <= dimensions) {
        UNROLLED
        for (int c = 0; c < CHAINS; c++, k += DOUBLE_LANES) {
            Doubles step = OWN(widen)(a + k) - OWN(widen)(b + k);
            totals[c] = widest ? larger(absolute(step), totals[c]) : totals[c] + step * step;
        }
    }
    Doubles all = widest ? larger(larger(totals[0], totals[1]), larger(totals[2], totals[3]))
                         : totals[0] + totals[1] + (totals[2] + totals[3]);
    double total = 0;
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
        total = widest ? MAX(all[lane], total) : total + all[lane];
    for (; k < dimensions; k++) {
        double step = fabs((double)a[k] - b[k]);
        total = widest ? MAX(step, total) : total + step * step;
    }
    return total;
}

static double OWN(squared_gap)(const void *a, const void *b, gint64 dimensions)
{
    return OWN(reduce_gaps)(a, b, dimensions, FALSE);
}

static double OWN(widest_gap)(const void *a, const void *b, gint64 dimensions)
{
    return OWN(reduce_gaps)(a, b, dimensions, TRUE);
}
