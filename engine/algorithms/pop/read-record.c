/* Taking a record from a result, which may have come from a file; and previewing one. */
#include "algorithms/pop/pop.h"
#include "core/pop-record.h"
#include "data/matrix.h"
#include <math.h>

static const void *get_rows(const CopResult *result, const char *name, gsize size, gint64 *count)
{
    static const double none = 0; /* an empty array may have no address */
    gint64 columns = 0;
    const void *rows = cop_result_get_array(result, name, COP_TYPE_F64, count, &columns);
    return (gsize)columns * sizeof(double) != size ? NULL : rows != NULL ? rows : &none;
}

static gboolean is_index(double value, double first, double end)
{
    return value >= first && value < end && value == floor(value);
}

static gboolean are_finite(const void *rows, gint64 count, gsize size)
{
    for (gint64 i = 0; i < count * (gint64)(size / sizeof(double)); i++)
        if (!isfinite(((const double *)rows)[i]))
            return FALSE;
    return TRUE;
}

static gboolean has_sound_phases(const CopPopRecord *record)
{
    double cell = 0, merge = record->phases[0].first_merge, merges = (double)record->merge_count;
    for (const CopPopPhase *phase = record->phases; phase < record->phases + record->phase_count;
         phase++) {
        if (!(phase->delta >= 0) || phase->first_cell != cell || phase->first_merge != merge ||
            !is_index(merge, 0, merges + 1) || !is_index(phase->merges, 0, merges + 1) ||
            !is_index(phase->cells, 1, (double)record->cell_count + 1) ||
            !are_finite(&phase->first_cell, 1, sizeof *phase - sizeof phase->delta))
            return FALSE;
        cell += phase->cells;
        merge += phase->merges;
    }
    return cell == (double)record->cell_count && merge == merges;
}

static gboolean has_sound_merges(const CopPopRecord *record)
{
    for (const CopPopMerge *merge = record->merges; merge < record->merges + record->merge_count;
         merge++)
        if (!is_index(merge->first, 0, (double)record->point_count) ||
            !is_index(merge->second, 0, (double)record->point_count) ||
            !is_index(merge->cell, -1, (double)record->cell_count))
            return FALSE;
    return are_finite(record->merges, record->merge_count, sizeof(CopPopMerge));
}

static CopAxis recorded_axis(const CopJob *job)
{
    return g_strcmp0(cop_job_get(job, "axis"), "columns") == 0 ? COP_AXIS_COLUMNS : COP_AXIS_ROWS;
}

gboolean cop_result_get_pop_record(const CopResult *result, CopPopRecord *record)
{
    const CopMatrix *matrix = cop_result_get_matrix(result);
    CopAxis axis = recorded_axis(cop_result_get_job(result));
    *record = (CopPopRecord){axis, .is_projected = cop_matrix_get_length(matrix, !axis) > 2};
    record->points = get_rows(result, "pop_points", sizeof(CopPopPoint), &record->point_count);
    record->phases = get_rows(result, "pop_phases", sizeof(CopPopPhase), &record->phase_count);
    record->cells = get_rows(result, "pop_cells", sizeof(CopPopCell), &record->cell_count);
    record->merges = get_rows(result, "pop_merges", sizeof(CopPopMerge), &record->merge_count);
    return record->points && record->phases && record->cells && record->merges &&
           record->phase_count > 0 && record->point_count == cop_matrix_get_length(matrix, axis) &&
           record->merge_count < record->point_count && has_sound_phases(record) &&
           has_sound_merges(record) &&
           are_finite(record->points, record->point_count, sizeof(CopPopPoint)) &&
           are_finite(record->cells, record->cell_count, sizeof(CopPopCell));
}

CopResult *cop_preview_pop(const CopResult *result, const CopJob *job, const CopWatch *watch,
                           GError **error)
{
    g_autoptr(CopContext) context = cop_context_for_watch(watch, "preview cells");
    g_autoptr(JsonObject) summary = json_object_new();
    CopMatrix *matrix = cop_result_get_matrix(result);
    g_autoptr(CopResult) preview = cop_result_new(job, matrix, summary);
    CopAxis axis = recorded_axis(job);
    CopPopRequest request = cop_pop_request_of(job, preview);
    request.is_preview = TRUE;
    return cop_hac_preview(matrix, axis, cop_hac_method_of(job, axis).linkage, &request, context,
                           error)
               ? g_steal_pointer(&preview)
               : NULL;
}
