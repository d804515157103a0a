#include "algorithms/hac/hac.h"
#include "core/result-trees.h"

static int choice_for_axis(const CopJob *job, CopAxis axis, const char *name)
{
    g_autofree char *own = cop_axis_key(job, axis, '-', name);
    return MAX(cop_job_get_choice(job, cop_job_is_set(job, own) ? own : name), 0);
}

CopHacMethod cop_hac_method_of(const CopJob *job, CopAxis axis)
{
    return (CopHacMethod){
        .linkage = choice_for_axis(job, axis, "linkage"),
        .metric = choice_for_axis(job, axis, "metric"),
        .p = cop_job_get_real(job, "p"),
        .traditional = g_strcmp0(cop_job_get(job, "algorithm"), "matrix") == 0,
        .uses_pop = g_strcmp0(cop_job_get(job, "algorithm"), "pop") == 0,
        .is_precomputed = cop_job_get_flag(job, "precomputed"),
        .neighbours = axis == COP_AXIS_ROWS ? (int)cop_job_get_int(job, "neighbors") : 0,
    };
}
