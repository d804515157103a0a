/* The parameters of `hac`, and which of them conflict. */
#pragma once

#include "core/job.h"

extern const CopParam cop_hac_params[];
extern const char *const cop_hac_axis_names[];

gboolean cop_hac_check(const CopJob *job, GError **error);
gboolean cop_hac_clusters_axis(const CopJob *job, CopAxis axis);
