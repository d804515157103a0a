/* Seeded data in the shapes that trouble clustering. */
#pragma once

#include "tests/support/reference.h"
#include <coppice/coppice.h>

typedef enum {
    SHAPE_NOISE,
    SHAPE_BLOBS,
    SHAPE_CURVE, /* one dimension, wound through all of them */
    SHAPE_GRID,  /* small whole numbers: ties and copies */
    SHAPE_COPIES,
    SHAPE_CHAIN,      /* gaps that grow, so one merge at a time */
    SHAPE_HUB,        /* one point that is nearest to all */
    SHAPE_SIMPLEX,    /* distances that differ only by rounding */
    SHAPE_FAR_GROUPS, /* a billion times further apart than wide */
    SHAPE_OUTLIERS,
    SHAPE_ALL_SCALES, /* lengths from 1e-30 to 1e30 */
    N_SHAPES,
} Shape;

/* Returns a sample whose values are to be freed with g_free(). */
Sample sample_new(Shape shape, int rows, int columns, GRand *random);

CopMatrix *sample_to_matrix(const Sample *sample);

/* Returns a "hac" job on the sample; the further arguments are names and values, then NULL. */
CopJob *sample_job(const Sample *sample, ...) G_GNUC_NULL_TERMINATED;
