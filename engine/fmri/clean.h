/* Cleaning a run's time courses, in the order of nilearn.signal.clean: the trend, the filter, the
 * confounds, z-scores. The confounds are detrended and filtered too, or they would bring back what
 * those steps took out (Lindquist et al., 2019). */
#pragma once

#include "core/context.h"
#include "core/job.h"
#include "fmri/series.h"
#include "io/nifti/image.h"

typedef struct CopCleaner CopCleaner;

/* Checks the job's steps against the run, and reads its `confounds`, a path or NULL. */
CopCleaner *cop_cleaner_new(const CopJob *job, const CopImage *image, const char *confounds,
                            CopContext *context, GError **error);
void cop_cleaner_free(CopCleaner *cleaner);

/* In place. A voxel with a missing value becomes missing throughout the run. */
gboolean cop_cleaner_apply(const CopCleaner *cleaner, const CopSeries *series, CopContext *context,
                           GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopCleaner, cop_cleaner_free)
