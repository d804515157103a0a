/* The inner loops. They are written once, over the few primitives that each instruction set's file
 * defines, and chosen at run time. */
#pragma once

#include "cpu/kernels/stored.h"
#include "data/sites.h"
#include "parallel/join-index.h"

/* The filter compares sites by products of 16-bit integers, which are exact and run at twice the
 * speed of f32. A filter panel holds 16 sites; its codes are laid out [pair of columns][site]. */
#define COP_FILTER_LANES 16
#define COP_FILTER_ROWS 6
#define COP_FILTER_ENOUGH_HITS 32
#define COP_FILTER_MOST_BLOCK_PANELS 2
#define COP_FILTER_MOST_HITS                                                                       \
    (COP_FILTER_ENOUGH_HITS + COP_FILTER_MOST_BLOCK_PANELS * COP_FILTER_ROWS * COP_FILTER_LANES)

typedef struct {
    float base[COP_FILTER_LANES]; /* infinite for an empty lane */
    float step[COP_FILTER_LANES];
    float lightness[COP_FILTER_LANES];
    gint32 group[COP_FILTER_LANES];
    gint32 codes[];
} CopFilterPanel;

/* With g the product of their codes, a site of another group is a hit for this row if
 *     score = base - step (site's step) g  <  limit + slope (site's lightness). */
typedef struct {
    const gint32 *codes;
    float step, limit, slope;
    gint32 group;
} CopFilterRow;

typedef struct {
    float score;
    guint16 row;
    guint16 site; /* counted from the first panel given */
} CopFilterHit;

static inline gsize cop_filter_panel_size(gint64 pairs)
{
    return sizeof(CopFilterPanel) + (gsize)pairs * COP_FILTER_LANES * sizeof(gint32);
}

/* A tile panel holds 8 points in f64, laid out [column][point]. */
#define COP_TILE_LANES 8
#define COP_TILE_ROWS 4

/* Points in f32, as steps from one centre, laid out [column][point]; and how centres rank for them.
 * With y such a step and c a centre's, the score is (the centre's base) - y.c. */
#define COP_RANK_LANES 32

typedef struct {
    float *steps;
    gint64 dimensions;
    float origin_score;            /* 0 if the origin is a centre too, and else infinite */
    float squares[COP_RANK_LANES]; /* |y|^2 */
    float best[COP_RANK_LANES], second[COP_RANK_LANES];
    gint32 winner[COP_RANK_LANES];

    /* Cache lines to ask for between the products, which takes them off the list. A processor
     * drops most of a burst of such requests. */
    const void *const *wanted, *const *wanted_end;
} CopRankBlock;

typedef struct {
    const float *step;
    float base;
} CopRankCentre;

/* Points laid out [column][position], with room to read COP_HIT_SPAN past the last. */
typedef struct {
    const double *values;
    gint64 stride, dimensions;
    double limit; /* on the squared distance */
} CopColumns;

typedef struct {
    gint32 first, end;
} CopPositions;

/* Some rows of A, or columns of B, for a product. */
typedef struct {
    const double *values;
    gint64 across, along; /* the steps to the next line, and to a line's next value */
    gint64 count, depth;
} CopLines;

/* C += A B, from packed lines. */
typedef struct {
    gint64 m, n, k;
    const double *a, *b;
    double *c;
    gint64 c_stride;
} CopPackedProduct;

typedef struct CopKdTree CopKdTree;
typedef struct CopSearch CopSearch;

typedef struct {
    CopArithmetic arithmetic;

    /* The first pass of some searches in a k-d tree, with one to a lane. */
    void (*walk)(const CopKdTree *tree, CopSearch *const *searches, int count);

    /* Writes round((point - centre) scale), which must fit 16 bits, two to a code. */
    void (*encode)(const double *point, const double *centre, double scale, gint64 dimensions,
                   gint32 *codes);

    /* Goes through panels until they end or there are enough hits for the limits to be worth
     * tightening, and returns how many it did. `rows` has COP_FILTER_ROWS valid entries, of which
     * the first `row_count` can have hits. */
    int (*filter)(const CopFilterRow *rows, int row_count, const CopFilterPanel *panels,
                  int panel_count, gint64 pairs, CopFilterHit *hits, int *hit_count);

    /* Measures COP_TILE_ROWS points against those of some panels; row r of the answer starts at
     * out[r stride]. Each sum runs over the columns in order. Not for COP_MEASURE_SPEARMAN. */
    void (*tile)(const CopMeasure *measure, const double *const *rows, const double *panels,
                 gint64 panel_count, double *out, gint64 stride);

    /* Fills a block with (point - origin) scale for COP_RANK_LANES points. */
    void (*load_block)(CopRankBlock *block, const double *const *points, const double *origin,
                       double scale);

    /* Finds the two least scores, the origin's included; its place as a winner is -1. */
    void (*rank_centres)(CopRankBlock *block, const CopRankCentre *centres, gint32 count);

    /* Raises values, of which there are a multiple of COP_TILE_LANES, to a power. */
    void (*raise)(const double *values, gint64 count, double exponent, double *out);

    /* Finds the others that are near each query and come after it, adding the columns in order. It
     * needs room for a hit for each query and span, and one more, and returns how many it made. */
    int (*find_near)(const CopColumns *columns, CopPositions queries, CopPositions others,
                     CopHit *hits);

    /* Lays lines out in f64 panels, with zeros up to `padded` lines and the end of that panel. B's
     * must be padded to a multiple of the f64 kernels' width. */
    void (*pack_lines)(const CopLines *lines, gint64 padded, double *panels);
    void (*add_products)(const CopPackedProduct *product);

    /* Replaces values, of which there are a multiple of COP_TILE_LANES, by their tanh. */
    void (*squash)(double *values, gint64 count);

    CopStoredKernels stored[2]; /* by CopType */
} CopKernels;

extern const CopKernels cop_kernels_portable, cop_kernels_sse2, cop_kernels_avx2,
    cop_kernels_avx512, cop_kernels_avx512vnni;
