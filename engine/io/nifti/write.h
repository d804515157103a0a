#pragma once

#include "data/volume.h"

/* Returns a .nii file in the volume's space, with each row's label at its voxel and 0 elsewhere. */
GBytes *cop_nifti_format_labels(const CopVolume *volume, const gint64 *labels, gboolean gzipped,
                                GError **error);
