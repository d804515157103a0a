/* Points packed for the f64 tile kernel, and the triangle that is filled from them. */
#pragma once

#include "cpu/cpu.h"

/* The most points that one call measures against. */
#define COP_TILE_MOST_WIDTH 512

typedef struct {
    CopPoints points;
    const CopKernels *kernels;
    gint32 width; /* as many points as stay in the cache, in whole panels */
    double *panels;
    gint32 *orders; /* Spearman: each point's columns by rising value, the missing ones last */
    double *ranks;  /* Spearman: scratch for each thread */
} CopTiles;

typedef double CopTile[COP_TILE_ROWS][COP_TILE_MOST_WIDTH];

/* `points->rows` must outlive the tiles. Clear them also after a failure. */
gboolean cop_tiles_init(CopTiles *tiles, const CopPoints *points, CopContext *context,
                        GError **error);
void cop_tiles_clear(CopTiles *tiles);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopTiles, cop_tiles_clear)

double cop_tiles_bytes(const CopMeasure *measure, double count, int threads);

/* Measures COP_TILE_ROWS points against `count` <= width points from `first`, which starts a panel.
 */
void cop_tiles_measure(const CopTiles *tiles, const gint32 *rows, gint32 first, gint32 count,
                       CopTile out);

gboolean cop_cpu_fill_triangle(const CopPoints *points, const CopRuns *runs, CopTriangle *triangle,
                               gint32 undefined[2], CopContext *context, GError **error);

/* Spearman's distance with missing values, where each pair is ranked anew on what it shares. */
gboolean cop_spearman_init(CopTiles *tiles, CopContext *context, GError **error);
double cop_spearman_bytes(const CopMeasure *measure, double count, int threads);
void cop_spearman_measure(const CopTiles *tiles, const gint32 *rows, gint32 first, gint32 count,
                          CopTile out);
