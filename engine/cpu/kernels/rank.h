/* Ranking centres in f32, with a point to a lane. */
#pragma once

#include "cpu/kernels/vectors.h"
#include <math.h>

#define RANK_CENTRES 4
#define RANK_VECTORS 2

typedef float Narrowed __attribute__((vector_size(VECTOR_BYTES / 2)));

#if DOUBLE_LANES == 8
#define LOW_PAIRS 0, 8, 1, 9, 2, 10, 3, 11
#define HIGH_PAIRS 4, 12, 5, 13, 6, 14, 7, 15
#elif DOUBLE_LANES == 4
#define LOW_PAIRS 0, 4, 1, 5
#define HIGH_PAIRS 2, 6, 3, 7
#else
#define LOW_PAIRS 0, 2
#define HIGH_PAIRS 1, 3
#endif

/* Turns DOUBLE_LANES columns of as many points, by interleaving their halves again and again. */
ALWAYS_INLINE void load_square(const double *const *points, const double *origin, double scale,
                               gint64 column, float *steps)
{
    Narrowed rows[DOUBLE_LANES], mixed[DOUBLE_LANES];
    UNROLLED
    for (int i = 0; i < DOUBLE_LANES; i++)
        rows[i] = __builtin_convertvector(
            (load_doubles(points[i] + column) - load_doubles(origin + column)) * scale, Narrowed);
    UNROLLED
    for (int done = 1; done < DOUBLE_LANES; done *= 2) {
        UNROLLED
        for (gint64 i = 0; i < DOUBLE_LANES / 2; i++) {
            mixed[2 * i] = __builtin_shufflevector(rows[i], rows[i + DOUBLE_LANES / 2], LOW_PAIRS);
            mixed[2 * i + 1] =
                __builtin_shufflevector(rows[i], rows[i + DOUBLE_LANES / 2], HIGH_PAIRS);
        }
        UNROLLED
        for (int i = 0; i < DOUBLE_LANES; i++)
            rows[i] = mixed[i];
    }
    UNROLLED
    for (int i = 0; i < DOUBLE_LANES; i++)
        memcpy(steps + (column + i) * COP_RANK_LANES, &rows[i], sizeof rows[i]);
}

static void load_block(CopRankBlock *block, const double *const *points, const double *origin,
                       double scale)
{
    gint64 dimensions = block->dimensions;
    for (int lane = 0; dimensions >= DOUBLE_LANES && lane < COP_RANK_LANES; lane += DOUBLE_LANES)
        for (gint64 k = 0; k < dimensions; k += DOUBLE_LANES)
            load_square(points + lane, origin, scale, MIN(k, dimensions - DOUBLE_LANES),
                        block->steps + lane);
    for (gint64 k = 0; dimensions < DOUBLE_LANES && k < dimensions; k++)
        for (int lane = 0; lane < COP_RANK_LANES; lane++)
            block->steps[k * COP_RANK_LANES + lane] =
                (float)((points[lane][k] - origin[k]) * scale);

    Floats squares[COP_RANK_LANES / FLOAT_LANES] = {0};
    for (gint64 k = 0; k < dimensions; k++) {
        UNROLLED
        for (gint64 v = 0; v < COP_RANK_LANES / FLOAT_LANES; v++) {
            Floats step = load_floats(block->steps + k * COP_RANK_LANES + v * FLOAT_LANES);
            squares[v] += step * step;
        }
    }
    memcpy(block->squares, squares, sizeof squares);
}

ALWAYS_INLINE Floats choose_floats(Ints mask, Floats yes, Floats no)
{
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
}

ALWAYS_INLINE void rank_lanes(CopRankBlock *block, gint64 lane, const CopRankCentre *centres,
                              gint32 count)
{
    Floats best[RANK_VECTORS], second[RANK_VECTORS];
    Ints winner[RANK_VECTORS];
    for (int v = 0; v < RANK_VECTORS; v++) {
        best[v] = block->origin_score - (Floats){0};
        second[v] = INFINITY - (Floats){0};
        winner[v] = -1 - (Ints){0};
    }
    const void *const *wanted = block->wanted;
    for (gint32 first = 0; first < count; first += RANK_CENTRES) {
        const float *steps[RANK_CENTRES];
        Floats scores[RANK_CENTRES][RANK_VECTORS];
        UNROLLED
        for (int c = 0; c < RANK_CENTRES; c++) {
            steps[c] = centres[MIN(first + c, count - 1)].step;
            float base = first + c < count ? centres[first + c].base : INFINITY;
            for (int v = 0; v < RANK_VECTORS; v++)
                scores[c][v] = base - (Floats){0};
        }
        for (gint64 k = 0; k < block->dimensions; k++) {
            const float *column = block->steps + k * COP_RANK_LANES + lane;
            if (wanted != block->wanted_end)
                __builtin_prefetch(*wanted++);
            UNROLLED
            for (int c = 0; c < RANK_CENTRES; c++)
                for (gint64 v = 0; v < RANK_VECTORS; v++)
                    scores[c][v] = subtract_product(scores[c][v], steps[c][k] - (Floats){0},
                                                    load_floats(column + v * FLOAT_LANES));
        }
        UNROLLED
        for (int c = 0; c < RANK_CENTRES; c++) {
            for (int v = 0; v < RANK_VECTORS; v++) {
                Ints wins = scores[c][v] < best[v];
                Floats loser = choose_floats(wins, best[v], scores[c][v]);
                second[v] = choose_floats(loser < second[v], loser, second[v]);
                best[v] = choose_floats(wins, scores[c][v], best[v]);
                winner[v] = (wins & (first + c)) | (~wins & winner[v]);
            }
        }
    }
    block->wanted = wanted;
    memcpy(block->best + lane, best, sizeof best);
    memcpy(block->second + lane, second, sizeof second);
    memcpy(block->winner + lane, winner, sizeof winner);
}

static void rank_centres(CopRankBlock *block, const CopRankCentre *centres, gint32 count)
{
    for (int lane = 0; lane < COP_RANK_LANES; lane += RANK_VECTORS * FLOAT_LANES)
        rank_lanes(block, lane, centres, count);
}
