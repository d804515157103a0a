/* The integer filter. The including file defines FILTER_BLOCK_ROWS: how many rows of sums fit in
 * its registers. */
#pragma once

#include "cpu/kernels/vectors.h"

#define FILTER_VECTORS (COP_FILTER_LANES / FLOAT_LANES)

typedef gint16 __attribute__((may_alias)) CodeHalf;

static void encode(const double *point, const double *centre, double scale, gint64 dimensions,
                   gint32 *codes)
{
    CodeHalf *restrict halves = (CodeHalf *)codes;
    /* Truncating a positive number rounds it down, in any rounding mode. */
    for (gint64 k = 0; k < dimensions; k++)
        halves[k] = (gint16)((gint32)((point[k] - centre[k]) * scale + 65536.5) - 65536);
    if (dimensions % 2 != 0)
        halves[dimensions] = 0;
}

ALWAYS_INLINE int filter_block(const CopFilterRow *rows, int first_row, const int row_count,
                               const CopFilterPanel *panel, int first_site, gint64 pairs,
                               CopFilterHit *hits, int hit_count)
{
    Ints sums[COP_FILTER_ROWS][FILTER_VECTORS] = {0};
    const gint32 *codes[COP_FILTER_ROWS];
    UNROLLED
    for (int r = 0; r < row_count; r++)
        codes[r] = rows[first_row + r].codes;
    for (gint64 k = 0; k < pairs; k++) {
        UNROLLED
        for (int r = 0; r < row_count; r++) {
            Ints pair = codes[r][k] - (Ints){0};
            UNROLLED
            for (gint64 v = 0; v < FILTER_VECTORS; v++) {
                Ints sites = load_ints(panel->codes + k * COP_FILTER_LANES + v * FLOAT_LANES);
                sums[r][v] += multiply_pairs(pair, sites);
                KEEP_IN_REGISTER(sums[r][v]);
            }
        }
    }

    float scores[COP_FILTER_ROWS][COP_FILTER_LANES];
    guint64 passed[2] = {0};
    UNROLLED
    for (int r = 0; r < row_count; r++) {
        const CopFilterRow *row = &rows[first_row + r];
        UNROLLED
        for (int v = 0; v < FILTER_VECTORS; v++) {
            int lane = v * FLOAT_LANES;
            Floats product =
                __builtin_convertvector(sums[r][v], Floats) * load_floats(panel->step + lane);
            Floats score =
                subtract_product(load_floats(panel->base + lane), row->step - (Floats){0}, product);
            Floats eased = subtract_product(score, row->slope - (Floats){0},
                                            load_floats(panel->lightness + lane));
            Ints hit = (eased < row->limit) & (load_ints(panel->group + lane) != row->group);
            memcpy(&scores[r][lane], &score, sizeof score);
            passed[r / 4] |= (guint64)lane_bits(hit) << (r % 4 * COP_FILTER_LANES + lane);
        }
    }
    UNROLLED
    for (int word = 0; word < 2; word++) {
        for (guint64 bits = passed[word]; bits != 0; bits &= bits - 1) {
            guint place = (guint)word * 64 + (guint)__builtin_ctzll(bits);
            guint r = place / COP_FILTER_LANES, lane = place % COP_FILTER_LANES;
            hits[hit_count++] = (CopFilterHit){scores[r][lane], (guint16)(first_row + r),
                                               (guint16)(first_site + lane)};
        }
    }
    return hit_count;
}

ALWAYS_INLINE int filter_rows(const CopFilterRow *rows, const int row_count,
                              const CopFilterPanel *panels, int panel_count, gint64 pairs,
                              CopFilterHit *hits, int *hit_count)
{
    const int block = MIN(row_count, FILTER_BLOCK_ROWS);
    int done = 0, found = 0;
    for (; done < panel_count && found < COP_FILTER_ENOUGH_HITS; done++) {
        const CopFilterPanel *panel =
            (const CopFilterPanel *)((const char *)panels + done * cop_filter_panel_size(pairs));
        for (int first = 0; first < row_count; first += block)
            found = filter_block(rows, first, block, panel, done * COP_FILTER_LANES, pairs, hits,
                                 found);
    }
    *hit_count = found;
    return done;
}

static int filter(const CopFilterRow *rows, int row_count, const CopFilterPanel *panels,
                  int panel_count, gint64 pairs, CopFilterHit *hits, int *hit_count)
{
    if (row_count == 1)
        return filter_rows(rows, 1, panels, panel_count, pairs, hits, hit_count);
    if (row_count <= 3)
        return filter_rows(rows, 3, panels, panel_count, pairs, hits, hit_count);
    return filter_rows(rows, COP_FILTER_ROWS, panels, panel_count, pairs, hits, hit_count);
}
