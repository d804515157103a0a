#pragma once

#include "core/context.h"
#include "core/job.h"
#include "data/matrix.h"

enum {
    COP_FEWEST_BOLD_SCANS = 10
};

/* Warns if the job would cluster these voxels by their brightness and not by their time courses. */
void cop_warn_if_raw(const CopMatrix *matrix, const CopJob *job, CopContext *context);
