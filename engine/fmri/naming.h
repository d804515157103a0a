/* The names of an image's rows and columns. */
#pragma once

#include "data/names.h"
#include "fmri/runs.h"

/* Each voxel is called by its indices from 0, "12_30_4". The names reference `volume`. */
CopNames *cop_name_voxels(const CopVolume *volume, GError **error);

/* With several runs, each scan is annotated with its run. */
CopNames *cop_name_scans(const CopRuns *runs, GError **error);
