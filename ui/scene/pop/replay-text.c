#include "ui/scene/pop/replay.h"

#include "app/session/charts.h"
#include "app/session/describe.h"
#include "ui/scene/scale.h"

#define DIGITS 4

/* Appends `before`, a count, and a noun that agrees with it unless that is NULL. */
static void add_count(GString *text, const char *before, gint64 count, const char *noun)
{
    g_autofree char *number = cop_describe_count(count);
    g_string_append_printf(text, "%s%s", before, number);
    if (noun)
        g_string_append_printf(text, " %s%s", noun, count == 1 ? "" : "s");
}

static void add_number(GString *text, const char *before, double value)
{
    g_autofree char *number = cop_format_number(value, DIGITS);
    g_string_append_printf(text, "%s%s", before, number);
}

char *cop_replay_describe_phase(const CopReplay *replay)
{
    GString *text = g_string_new(NULL);
    add_count(text, "Phase ", replay->phase + 1, NULL);
    if (replay->dendrogram)
        add_count(text, " of ", replay->record.phase_count, NULL);
    return g_string_free(text, FALSE);
}

char *cop_replay_describe_cells(const CopReplay *replay)
{
    GString *text = g_string_new(NULL);
    add_count(text, "", replay->n_cells, "cell");
    if (isfinite(replay->delta))
        add_number(text, ", δ = ", replay->delta);
    add_count(text, ", ", replay->record.point_count - replay->step, "cluster");
    if (replay->n_cells > 1) {
        add_count(text, ", ", replay->n_shared, replay->holds_rows ? "point" : NULL);
        g_string_append(text, " in several cells");
    }
    return g_string_free(text, FALSE);
}

char *cop_replay_describe_step(const CopReplay *replay)
{
    GString *text = g_string_new(NULL);
    add_count(text, "Merge ", replay->step, NULL);
    add_count(text, " of ", replay->record.point_count - 1, NULL);
    if (replay->step > 0)
        add_number(text, ", at ", replay->record.merges[replay->step - 1].height);
    return g_string_free(text, FALSE);
}

char *cop_replay_describe_cell(const CopReplay *replay, gint64 cell)
{
    GString *text = g_string_new(NULL);
    add_count(text, "Cell ", cell + 1, NULL);
    add_count(text, " holds ", replay->loads[cell].held, replay->holds_rows ? "point" : "cluster");
    add_count(text, "\n", replay->loads[cell].shared, NULL);
    g_string_append(text, " also in another cell");
    if (replay->record.phases[replay->phase].merges > 0 || replay->dendrogram) {
        add_count(text, "\n", (gint64)replay->cells[cell].load, NULL);
        add_count(text, " at the phase’s start; ", (gint64)replay->cells[cell].merges, "merge");
    }
    return g_string_free(text, FALSE);
}

char *cop_replay_describe_side(const CopReplay *replay, int side)
{
    const CopMatrix *matrix = cop_result_get_matrix(replay->result);
    CopAxis across = cop_axis_other(replay->record.axis);
    if (replay->record.is_projected)
        return g_strdup_printf("Principal axis %d", side + 1);
    gint64 count =
        across == COP_AXIS_ROWS ? cop_matrix_get_rows(matrix) : cop_matrix_get_columns(matrix);
    return side < count ? cop_describe_member(matrix, across, side) : g_strdup("");
}
