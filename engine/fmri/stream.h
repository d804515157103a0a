/* One pass over a run. It holds a few volumes at a time, never the image. */
#pragma once

#include "fmri/series.h"
#include "fmri/smooth.h"
#include "io/nifti/image.h"

typedef struct {
    double *sums; /* at each position of the grid; the run's values are added */

    /* For making a mask; else NULL. */
    double *first_values;
    guint8 *varies;

    /* For reading the voxels, which rise; else NULL. */
    const CopSeries *series;
    const gint64 *voxels;
    const CopSmoother *smoother; /* may be NULL */
} CopPass;

/* The bytes that a pass needs to work in. */
double cop_pass_estimate(const CopNiftiHeader *header, gint64 rows, const CopSmoother *smoother,
                         int threads);

/* Reads all of `image` but its first `dropped` volumes. */
gboolean cop_pass_run(const CopPass *pass, CopImage *image, gint64 dropped, CopContext *context,
                      GError **error);
