#pragma once

#include "core/job.h"
#include "data/matrix.h"
#include "io/nifti/image.h"

/* Returns a row for each chosen column of the table at `path`, with a value for each volume of
 * `image` that the job keeps. */
CopMatrix *cop_confounds_read(const CopJob *job, const char *path, const CopImage *image,
                              CopContext *context, GError **error);
