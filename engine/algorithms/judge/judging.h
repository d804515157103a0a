/* What the judging functions share. */
#pragma once

#include "core/judge.h"

/* Differences of coordinates that an automatic sample may take: about a second's worth. */
#define COP_JUDGING_WORK 6e9

/* Samples are drawn with the seed of the result's job. */
static inline guint64 cop_judging_seed(const CopResult *result)
{
    return (guint64)cop_job_get_int(cop_result_get_job(result), "seed");
}

static inline gboolean cop_judging_refuse_gaps(GError **error)
{
    return cop_fail(error, COP_ERROR_INPUT,
                    "some pairs share too few values to have a distance; cluster again with "
                    "--impute mean");
}
