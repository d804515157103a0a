/* The colours of a result's clusters, the same in every view. */
#pragma once

#include "ui/scene/colour.h"
#include <coppice/result.h>

#define COP_UNCLUSTERED_COLOUR 0x9a9da3

/* Returns an array with a CopColour for each cluster, at its label. O(n). */
GArray *cop_cluster_palette(const CopResult *result, CopAxis axis, GError **error);
