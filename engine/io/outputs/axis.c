/* What the outputs that come for rows and for columns have in common. */
#include "io/outputs/outputs.h"

CopAxis cop_output_get_axis(const CopOutput *output, const CopResult *result)
{
    CopTree tree;
    const gboolean has_rows = cop_result_get_tree(result, COP_AXIS_ROWS, &tree) ||
                              cop_result_get_labels(result, COP_AXIS_ROWS);
    return has_rows && !output->is_for_columns ? COP_AXIS_ROWS : COP_AXIS_COLUMNS;
}

gboolean cop_output_check_axis(const CopOutput *output, const CopJob *job, GError **error)
{
    if (output->is_for_columns && g_strcmp0(cop_job_get(job, "axis"), "rows") == 0)
        return cop_fail(error, COP_ERROR_USAGE, "--%s needs --axis both or --axis columns",
                        output->name);
    return TRUE;
}

gboolean cop_output_check_cut(const CopOutput *output, const CopJob *job, GError **error)
{
    if (!cop_output_check_axis(output, job, error))
        return FALSE;
    /* An operation with no tree to cut always has labels. */
    if (!cop_job_find_param(job, "height"))
        return TRUE;
    const gboolean is_second =
        output->is_for_columns && g_strcmp0(cop_job_get(job, "axis"), "both") == 0;
    if (!cop_job_is_set(job, is_second ? "column-k" : "k") &&
        !cop_job_is_set(job, is_second ? "column-height" : "height"))
        return cop_fail(error, COP_ERROR_USAGE, "--%s needs a cut; add %s", output->name,
                        is_second ? "--column-k K or --column-height H" : "-k K or --height H");
    return TRUE;
}
