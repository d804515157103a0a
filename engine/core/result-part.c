#include "core/result-part.h"

#include "core/memory.h"

typedef char ClusterName[32];

static gboolean add_clusters(CopNames *names, const gint64 *labels, CopPick pick, GError **error)
{
    g_autofree ClusterName *texts = cop_new(ClusterName, pick.count, error);
    g_autofree const char **values = cop_new(const char *, pick.count, error);
    if (!texts || !values)
        return FALSE;
    for (gint64 i = 0; i < pick.count; i++) {
        g_snprintf(texts[i], sizeof texts[i], "Cluster %" G_GINT64_FORMAT, labels[pick.indices[i]]);
        values[i] = labels[pick.indices[i]] > 0 ? texts[i] : "Noise";
    }
    return cop_names_add_annotation(names, "cluster", values, error);
}

CopResult *cop_result_pick(const CopResult *result, const CopPick picks[2], GError **error)
{
    g_autoptr(CopMatrix) matrix = cop_matrix_pick(
        cop_result_get_matrix(result), picks[COP_AXIS_ROWS], picks[COP_AXIS_COLUMNS], error);
    if (!matrix)
        return NULL;
    /* The names are the new matrix's own, and nobody else has it yet. */
    for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++) {
        const gint64 *labels = cop_result_get_labels(result, axis);
        if (labels && picks[axis].indices &&
            !add_clusters(cop_matrix_get_names(matrix, axis), labels, picks[axis], error))
            return NULL;
    }
    g_autoptr(JsonObject) summary = json_object_new();
    return cop_result_new(cop_result_get_job(result), matrix, summary);
}
