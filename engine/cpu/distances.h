/* The CPU's way to fill a patch of a distance matrix, a tile at a time. */
#pragma once

#include "cpu/tiles.h"

#define COP_CACHE_LINE 64

/* What one thread works with. */
typedef struct {
    CopProductOutput tile;  /* where the tile goes; the columns count from its first panel */
    CopProductOutput group; /* likewise for pairs that are multiplied again */
    gint32 *points[2];      /* the group's rows and columns */
    void *panels[2];
    double *norms[2];
    double *centre;
    void *sums;
    void *memory; /* holds all of those */
    CopTally tally;
} CopWorker;

/* How points are moved and scaled before they are multiplied, and how that is undone. */
typedef struct {
    const double *centre;
    double scale;
    CopProductRule rule;
} CopFrame;

typedef struct {
    CopMeter meter;
    const CopCloud *cloud;
    CopTiling tiling;
    CopContext *context;
    const CopStoredKernels *kernels; /* in the precision that is stored */
    const CopStoredKernels *input;   /* in that of the points */
    CopWorker *workers;

    /* If the measure suits products. */
    gint32 depth;
    gint64 slab_bytes;
    CopFrame frame;
    double *centre, *norms;
    char *panels; /* [slab][panel]; NULL if lean */
    void *panel_memory;

    /* If it does not. */
    const double **rows;
    CopTiles tiles;
} CopCpuMeter;

typedef struct {
    gint32 top, bottom, left, right;
    gint32 origin; /* the first point of the panel that holds `left` */
} CopTileBounds;

CopMeter *cop_cpu_meter_new(const CopCloud *cloud, const CopTiling *tiling, CopContext *context,
                            GError **error);
gboolean cop_cpu_meter_fill(CopMeter *base, const CopPatch *patch, CopTally *tally, GError **error);
double cop_cpu_meter_bytes(const CopMeasure *measure, double count, const CopTiling *tiling,
                           int threads);

/* Sides are padded by this many points, which covers a panel and a register block of any kernel. */
#define COP_PRODUCT_PADDING 64

/* Splits the columns into slabs of equal depth. */
gint32 cop_products_depth(const CopMeasure *measure, const CopTiling *tiling);
double cop_products_bytes(const CopMeasure *measure, double count, const CopTiling *tiling);
gboolean cop_products_init(CopCpuMeter *meter, GError **error);
void cop_products_fill(const CopCpuMeter *meter, CopWorker *worker, const CopTileBounds *bounds);

/* A frame for points that differ from `centre` by at most `reach` in any column. */
CopFrame cop_products_frame(const CopCpuMeter *meter, const double *centre, double reach);

/* Multiplies the worker's listed points, packing them as it goes. */
void cop_products_of_listed(const CopCpuMeter *meter, CopWorker *worker, const gint32 counts[2],
                            const CopFrame *frame, const CopProductOutput *output);

/* Replaces the values of a tile that are in doubt. */
void cop_doubts_resolve(const CopCpuMeter *meter, CopWorker *worker, const CopTileBounds *bounds);

/* Gives two factors whose product is 2^exponent, which one alone may not be able to hold. */
void cop_split_power(CopType precision, int exponent, double factors[2]);

/* The least value of the measure that can be stored without more thought. */
long double cop_meter_floor(const CopCpuMeter *meter);

/* Stores the distance of two points, given their measure's value, which may be below that floor. */
void cop_meter_store(const CopCpuMeter *meter, CopWorker *worker, gint64 position, gint32 a,
                     gint32 b, double value);
