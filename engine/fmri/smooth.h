/* Gaussian smoothing of a volume, as scipy.ndimage does it for nilearn: one axis after another, cut
 * off at four deviations, with the edges mirrored and missing values taken as 0. */
#pragma once

#include "io/nifti/header.h"

typedef struct CopSmoother CopSmoother;

/* `voxels` rise, and outlive the smoother. Only what they depend on is computed. */
CopSmoother *cop_smoother_new(const CopSpace *space, double fwhm, const gint64 *voxels,
                              gint64 count, GError **error);
void cop_smoother_free(CopSmoother *smoother);

/* The doubles that each call needs to work in. */
gint64 cop_smoother_count_scratch(const CopSmoother *smoother);

/* Gives the smoothed value at each of the voxels. One that was not finite stays as it was. */
void cop_smoother_apply(const CopSmoother *smoother, const CopNiftiHeader *header,
                        const char *stored, double *scratch, double *values);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopSmoother, cop_smoother_free)
