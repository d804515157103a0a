/* A saved parcellation, and the mean signals of its parcels. */
#pragma once

#include "core/job.h"
#include "data/matrix.h"
#include "io/nifti/image.h"

/* Returns the label, or 0, at each position of the image, from the job's `parcels`: a label image
 * or a result file. */
gint32 *cop_parcels_read(const CopJob *job, const CopImage *image, CopContext *context,
                         GError **error);

/* Returns a row for each label in `parcels`, in rising order, from the rows of an image. */
CopMatrix *cop_parcels_average(const CopMatrix *voxels, const gint32 *parcels, CopContext *context,
                               GError **error);
