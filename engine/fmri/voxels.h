/* Which voxels become rows. */
#pragma once

#include "fmri/runs.h"
#include <json-glib/json-glib.h>

/* The share of the reading's progress that an automatic mask takes. */
#define COP_AUTO_MASK_SHARE 0.4

/* Returns the rising positions of the voxels that the job's masks keep, and that are in one of the
 * `parcels` unless that is NULL. Reports the islands. */
gint64 *cop_voxels_choose(CopRuns *runs, const gint32 *parcels, const CopJob *job,
                          CopContext *context, JsonObject *summary, gint64 *count, GError **error);
