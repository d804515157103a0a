/* Every measure in f64, with a point to a lane. */
#pragma once

#include "cpu/kernels/power.h"

/* Some points against one vector of a panel's, or against a lone point in every lane. */
typedef struct {
    const double *const *rows;
    int row_count;
    const double *others;
    gboolean lone;
    gint64 dimensions;
} Block;

/* Loops over the rows of `block` with the index `r`. */
#define EACH_ROW(block) UNROLLED for (int r = 0; r < (block).row_count; r++)

ALWAYS_INLINE Doubles column_of_others(Block block, gint64 k)
{
    return block.lone ? all_doubles(block.others[k])
                      : load_doubles(block.others + k * COP_TILE_LANES);
}

ALWAYS_INLINE DoubleBits is_number(Doubles value)
{
    return (DoubleBits)(value >= -INFINITY);
}

/* Reduces the differences, and if values are missing counts the columns that both points have. */
ALWAYS_INLINE void reduce_differences(Block block, CopMeasureKind kind, gboolean has_missing,
                                      Doubles *totals, Doubles *shared)
{
    EACH_ROW (block)
        totals[r] = shared[r] = all_doubles(0);
    for (gint64 k = 0; k < block.dimensions; k++) {
        Doubles others = column_of_others(block, k);
        EACH_ROW (block) {
            Doubles step = block.rows[r][k] - others;
            if (has_missing) {
                shared[r] += where(is_number(step), all_doubles(1));
                step = where(is_number(step), step);
            }
            if (kind == COP_MEASURE_CHEBYSHEV)
                totals[r] = larger(absolute(step), totals[r]);
            else
                totals[r] += kind == COP_MEASURE_CITYBLOCK ? absolute(step) : step * step;
        }
    }
}

ALWAYS_INLINE void measure_differences(Block block, CopMeasureKind kind, gboolean has_missing,
                                       Doubles *out)
{
    Doubles shared[COP_TILE_ROWS];
    reduce_differences(block, kind, has_missing, out, shared);
    EACH_ROW (block) {
        /* With nothing shared, either quotient makes the value NaN. */
        if (has_missing)
            out[r] *= (kind == COP_MEASURE_CHEBYSHEV ? shared[r]
                                                     : all_doubles((double)block.dimensions)) /
                      shared[r];
        if (kind == COP_MEASURE_EUCLIDEAN)
            out[r] = square_root(out[r]);
    }
}

ALWAYS_INLINE void raise_to_whole_power(Block block, Doubles *values, int p)
{
    Doubles bases[COP_TILE_ROWS];
    EACH_ROW (block)
        bases[r] = values[r];
    for (int bit = 30 - __builtin_clz((guint)p); bit >= 0; bit--) {
        EACH_ROW (block)
            values[r] *= (p >> bit & 1) != 0 ? values[r] * bases[r] : values[r];
    }
}

/* Scaling by the largest difference first keeps a large exponent from overflowing. */
ALWAYS_INLINE void measure_minkowski(Block block, double p, Doubles *out)
{
    Doubles factors[COP_TILE_ROWS], shared[COP_TILE_ROWS], terms[COP_TILE_ROWS];
    reduce_differences(block, COP_MEASURE_CHEBYSHEV, TRUE, factors, shared);
    EACH_ROW (block) {
        factors[r] = normalising_factor(factors[r]);
        out[r] = all_doubles(0);
    }
    int whole = p == (int)p ? (int)p : 0;
    for (gint64 k = 0; k < block.dimensions; k++) {
        Doubles others = column_of_others(block, k);
        EACH_ROW (block)
            terms[r] = larger(absolute(block.rows[r][k] - others), all_doubles(0)) * factors[r];
        if (whole > 0)
            raise_to_whole_power(block, terms, whole);
        EACH_ROW (block)
            out[r] += whole > 0 ? terms[r] : power(terms[r], p);
    }
    EACH_ROW (block) {
        Doubles root = power(out[r] * ((double)block.dimensions / shared[r]), 1 / p) / factors[r];
        out[r] = choose((DoubleBits)(shared[r] > 0), root, all_doubles(NAN));
    }
}

/* One minus the cosine over the shared columns, after centring on their means if asked. */
ALWAYS_INLINE Doubles measure_angle(Block block, const double *row, gboolean centred)
{
    Doubles shared = {0}, mean_x = {0}, mean_y = {0};
    for (gint64 k = 0; centred && k < block.dimensions; k++) {
        Doubles x = all_doubles(row[k]), y = column_of_others(block, k);
        DoubleBits both = is_number(x + y);
        shared += where(both, all_doubles(1));
        mean_x += where(both, x);
        mean_y += where(both, y);
    }
    if (centred) {
        mean_x /= shared;
        mean_y /= shared;
    }

    Doubles xx = {0}, yy = {0}, xy = {0}, sum_x = {0}, sum_y = {0};
    for (gint64 k = 0; k < block.dimensions; k++) {
        Doubles x = row[k] - mean_x, y = column_of_others(block, k) - mean_y;
        DoubleBits both = is_number(x + y);
        x = where(both, x);
        y = where(both, y);
        xx += x * x;
        yy += y * y;
        xy += x * y;
        sum_x += x;
        sum_y += y;
    }
    /* This takes out the means' rounding, so that a constant has a variance of exactly 0. */
    if (centred) {
        xx -= sum_x * sum_x / shared;
        yy -= sum_y * sum_y / shared;
        xy -= sum_x * sum_y / shared;
    }
    Doubles distance = larger(1 - xy / square_root(xx * yy), all_doubles(0));
    return choose((DoubleBits)(xx > 0) & (DoubleBits)(yy > 0), distance, all_doubles(NAN));
}

ALWAYS_INLINE void measure_block(Block block, const CopMeasure *measure, CopMeasureKind kind,
                                 Doubles *out)
{
    if (kind == COP_MEASURE_MINKOWSKI) {
        measure_minkowski(block, measure->exponent, out);
    } else if (kind == COP_MEASURE_COSINE || kind == COP_MEASURE_CORRELATION) {
        EACH_ROW (block)
            out[r] = measure_angle(block, block.rows[r], kind == COP_MEASURE_CORRELATION);
    } else if (measure->has_missing) {
        measure_differences(block, kind, TRUE, out);
    } else {
        measure_differences(block, kind, FALSE, out);
    }
}

ALWAYS_INLINE void tile_of_kind(const CopMeasure *measure, CopMeasureKind kind,
                                const double *const *rows, const double *panels, gint64 panel_count,
                                double *out, gint64 stride)
{
    const double *own_rows[COP_TILE_ROWS];
    memcpy(own_rows, rows, sizeof own_rows);
    Block block = {own_rows, COP_TILE_ROWS, NULL, FALSE, measure->dimensions};
    for (gint64 first = 0; first < panel_count * COP_TILE_LANES; first += DOUBLE_LANES) {
        gint64 lane = first % COP_TILE_LANES;
        Doubles values[COP_TILE_ROWS];
        block.others = panels + (first - lane) * block.dimensions + lane;
        measure_block(block, measure, kind, values);
        EACH_ROW (block)
            memcpy(out + r * stride + first, &values[r], sizeof values[r]);
    }
}

static void tile(const CopMeasure *measure, const double *const *rows, const double *panels,
                 gint64 panel_count, double *out, gint64 stride)
{
#define SPECIALISE(kind)                                                                           \
    case kind:                                                                                     \
        tile_of_kind(measure, kind, rows, panels, panel_count, out, stride);                       \
        break

    switch (measure->kind) {
        SPECIALISE(COP_MEASURE_SQUARES);
        SPECIALISE(COP_MEASURE_EUCLIDEAN);
        SPECIALISE(COP_MEASURE_CITYBLOCK);
        SPECIALISE(COP_MEASURE_CHEBYSHEV);
        SPECIALISE(COP_MEASURE_MINKOWSKI);
        SPECIALISE(COP_MEASURE_COSINE);
        SPECIALISE(COP_MEASURE_CORRELATION);
    case COP_MEASURE_SPEARMAN:
        break;
    }
}

static double distance(const CopMeasure *measure, const double *a, const double *b)
{
    Block block = {&a, 1, b, TRUE, measure->dimensions};
    Doubles values[COP_TILE_ROWS];
    if (measure->kind == COP_MEASURE_MINKOWSKI)
        measure_minkowski(block, measure->exponent, values);
    else if (measure->kind == COP_MEASURE_CHEBYSHEV)
        measure_differences(block, COP_MEASURE_CHEBYSHEV, FALSE, values);
    else
        measure_differences(block, COP_MEASURE_CITYBLOCK, FALSE, values);
    return values[0][0];
}
