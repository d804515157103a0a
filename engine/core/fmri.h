/* What front ends need for images. */
#pragma once

#include "core/job.h"
#include "data/matrix.h"

/* Returns NULL unless the result's rows are voxels. */
COP_INTERNAL const CopVolume *cop_result_get_volume(const CopResult *result);

/* Returns the mean row of each cluster from 1 to `clusters`, over the values present. Rows with
 * other labels are left out. Free with g_free(). */
COP_INTERNAL double *cop_mean_signals(const CopMatrix *matrix, const gint64 *labels,
                                      gint64 clusters, GError **error);

/* Reads the start of the job's file. If that is an image, sets the mask and the cleaning that suit
 * it, and returns a sentence that says so; otherwise NULL. */
COP_INTERNAL char *cop_fmri_propose(CopJob *job);
