#include "app/session/recut.h"

#include "core/result.h"

typedef struct {
    const char *count, *height;
} CutNames;

static CutNames name_cut(const CopJob *job, CopAxis axis)
{
    if (axis == COP_AXIS_COLUMNS && g_str_equal(cop_job_get(job, "axis"), "both"))
        return (CutNames){"column-k", "column-height"};
    return (CutNames){"k", "height"};
}

static gboolean has_same_value(const CopJob *job, const CopJob *other, const char *name)
{
    return g_strcmp0(cop_job_get(job, name), cop_job_get(other, name)) == 0;
}

static gboolean builds_same_trees(const CopJob *job, const CopJob *other)
{
    static const char *const cut_names[] = {"k", "height", "column-k", "column-height", NULL};
    if (cop_job_get_operation(job) != cop_job_get_operation(other))
        return FALSE;
    for (CopSection section = COP_SECTION_INPUT; section <= COP_SECTION_OPERATION; section++)
        for (const CopParam *param = cop_job_get_params(job, section); param->name; param++)
            if (!g_strv_contains(cut_names, param->name) &&
                !has_same_value(job, other, param->name))
                return FALSE;
    return TRUE;
}

/* Returns the number of clusters that gives the same cut as `height`, or 0 if none does, which can
 * happen only in a tree with inversions. */
static gint64 count_for_height(const CopTree *tree, double height)
{
    gint64 count = 0;
    g_autofree gint64 *by_height = cop_tree_cut_height(tree, height, &count, NULL);
    g_autofree gint64 *by_count = by_height ? cop_tree_cut_count(tree, count, NULL) : NULL;
    return by_count && memcmp(by_height, by_count, tree->leaves * sizeof *by_count) == 0 ? count
                                                                                         : 0;
}

static gboolean plan_axis(CopEntry *entry, const CopJob *job, CopAxis axis, gint64 *cut)
{
    const CopResult *result = cop_entry_get_result(entry);
    const CopJob *origin = cop_result_get_job(result);
    CopTree tree;
    *cut = 0;
    if (!cop_result_get_tree(result, axis, &tree))
        return TRUE;

    const char *count = name_cut(job, axis).count, *height = name_cut(job, axis).height;
    /* No cluster spans two parts of a mask; a new run explains that. */
    const gint64 fewest = cop_result_count_parts(result, axis);
    gint64 shown = cop_entry_get_cut(entry, axis);
    if (shown == 0 && cop_job_is_set(job, height) && has_same_value(job, origin, height))
        return TRUE;
    if (cop_job_is_set(job, height)) {
        *cut = count_for_height(&tree, cop_job_get_real(job, height));
        return *cut >= fewest;
    }

    if (shown == 0 && !cop_job_is_set(origin, height))
        shown = MAX(cop_job_get_int(origin, count), 1);
    gint64 wanted = MAX(cop_job_get_int(job, count), 1);
    if (wanted != shown)
        *cut = wanted;
    return wanted <= tree.leaves && (wanted >= fewest || !cop_job_is_set(job, count));
}

gboolean cop_recut_plan(CopEntry *entry, const CopJob *job, gint64 cuts[2])
{
    const CopResult *result = cop_entry_get_result(entry);
    return result && builds_same_trees(job, cop_result_get_job(result)) &&
           plan_axis(entry, job, COP_AXIS_ROWS, &cuts[COP_AXIS_ROWS]) &&
           plan_axis(entry, job, COP_AXIS_COLUMNS, &cuts[COP_AXIS_COLUMNS]) &&
           (cuts[COP_AXIS_ROWS] > 0 || cuts[COP_AXIS_COLUMNS] > 0);
}

void cop_recut_show(CopEntry *entry, CopAxis axis, CopDraft *draft)
{
    const CopResult *result = cop_entry_get_result(entry);
    const char *axes = cop_job_get(cop_draft_get_values(draft), "axis");
    CopTree tree;
    if (!result || !cop_result_get_tree(result, axis, &tree) || !axes ||
        g_str_equal(axes, axis == COP_AXIS_ROWS ? "columns" : "rows"))
        return;
    const CopJob *origin = cop_result_get_job(result);
    const CutNames from = name_cut(origin, axis), to = name_cut(cop_draft_get_values(draft), axis);
    gint64 k = cop_entry_get_cut(entry, axis);
    g_autofree char *chosen = k > 1 ? g_strdup_printf("%" G_GINT64_FORMAT, k) : NULL;
    cop_draft_set(draft, to.height, k == 0 ? cop_job_get(origin, from.height) : NULL, NULL);
    cop_draft_set(draft, to.count, k == 0 ? cop_job_get(origin, from.count) : chosen, NULL);
}
