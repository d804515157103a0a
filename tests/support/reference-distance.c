#include "tests/support/reference.h"

#include <math.h>

static void rank(long double *values, int count)
{
    g_autofree long double *original = g_memdup2(values, count * sizeof *values);
    for (int i = 0; i < count; i++) {
        values[i] = 0.5L;
        for (int j = 0; j < count; j++)
            values[i] += original[j] < original[i] ? 1 : original[j] == original[i] ? 0.5L : 0;
    }
}

static void centre(long double *values, int count)
{
    long double first = count > 0 ? values[0] : 0, sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i] -= first;
    for (int i = 0; i < count; i++)
        values[i] -= sum / count;
}

static long double angle(const char *metric, long double *x, long double *y, int count)
{
    if (g_str_equal(metric, "spearman")) {
        rank(x, count);
        rank(y, count);
    }
    if (!g_str_equal(metric, "cosine")) {
        centre(x, count);
        centre(y, count);
    }
    long double xx = 0, yy = 0, xy = 0;
    for (int i = 0; i < count; i++) {
        xx += x[i] * x[i];
        yy += y[i] * y[i];
        xy += x[i] * y[i];
    }
    return xx > 0 && yy > 0 ? fmaxl(0, 1 - xy / sqrtl(xx * yy)) : NAN;
}

static long double norm(const Method *method, const long double *x, const long double *y, int count,
                        int columns)
{
    gboolean minkowski = g_str_equal(method->metric, "minkowski");
    long double most = 0, sum = 0, squares = 0, powers = 0;
    for (int i = 0; i < count; i++) {
        long double step = fabsl(x[i] - y[i]);
        most = fmaxl(most, step);
        sum += step;
        squares += step * step;
    }
    for (int i = 0; minkowski && most > 0 && i < count; i++)
        powers += pow((double)(fabsl(x[i] - y[i]) / most), method->p);

    long double scale = (long double)columns / count;
    if (minkowski)
        return most * pow((double)(powers * scale), 1 / method->p);
    if (g_str_equal(method->metric, "chebyshev"))
        return most;
    if (g_str_equal(method->metric, "cityblock"))
        return sum * scale;
    return g_str_equal(method->metric, "sqeuclidean") ? squares * scale : sqrtl(squares * scale);
}

long double reference_distance(const Sample *sample, const Method *method, int a, int b)
{
    long double *x = g_newa(long double, sample->columns),
                *y = g_newa(long double, sample->columns);
    int count = 0;
    for (int k = 0; k < sample->columns; k++) {
        double first = sample->values[a * sample->columns + k];
        double second = sample->values[b * sample->columns + k];
        if (!isnan(first) && !isnan(second)) {
            x[count] = first;
            y[count++] = second;
        }
    }
    if (count == 0)
        return NAN;
    if (g_str_has_prefix(method->metric, "co") || g_str_equal(method->metric, "spearman"))
        return angle(method->metric, x, y, count);
    return norm(method, x, y, count, sample->columns);
}
