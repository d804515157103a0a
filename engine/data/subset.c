#include "data/subset.h"

#include "core/memory.h"
#include <string.h>

enum {
    LONGEST_NUMBER = 20
};

static gboolean name_by_number(CopNames *names, const char *heading, CopPick pick, GError **error)
{
    g_autofree char *digits = cop_alloc(pick.count, LONGEST_NUMBER, error);
    g_autofree const char **numbers = cop_new(const char *, pick.count, error);
    if (!digits || !numbers)
        return FALSE;
    for (gint64 i = 0; i < pick.count; i++) {
        char *number = digits + i * LONGEST_NUMBER;
        g_snprintf(number, LONGEST_NUMBER, "%" G_GINT64_FORMAT, pick.indices[i] + 1);
        numbers[i] = number;
    }
    return cop_names_set_names(names, heading, numbers, error);
}

CopNames *cop_matrix_pick_names(const CopMatrix *matrix, CopAxis axis, CopPick pick, GError **error)
{
    CopNames *all = cop_matrix_get_names(matrix, axis);
    if (!pick.indices)
        return cop_names_ref(all);
    g_autoptr(CopNames) names = cop_names_select(all, pick.indices, pick.count, error);
    if (names && !cop_names_get_names(names) &&
        !name_by_number(names, axis == COP_AXIS_ROWS ? "row" : "column", pick, error))
        return NULL;
    return g_steal_pointer(&names);
}

CopMatrix *cop_matrix_pick(const CopMatrix *matrix, CopPick rows, CopPick columns, GError **error)
{
    const CopType type = cop_matrix_get_element_type(matrix);
    const gint64 size = (gint64)cop_type_size(type), width = cop_matrix_get_columns(matrix);
    if (!rows.indices)
        rows.count = cop_matrix_get_rows(matrix);
    if (!columns.indices)
        columns.count = width;
    g_autoptr(CopNames) row_names = cop_matrix_pick_names(matrix, COP_AXIS_ROWS, rows, error);
    g_autoptr(CopNames) column_names =
        row_names ? cop_matrix_pick_names(matrix, COP_AXIS_COLUMNS, columns, error) : NULL;
    char *values = column_names ? cop_alloc(rows.count * columns.count, size, error) : NULL;
    if (!values)
        return NULL;

    char *to = values;
    for (gint64 i = 0; i < rows.count; i++) {
        const char *row = (const char *)cop_matrix_get_values(matrix) +
                          (rows.indices ? rows.indices[i] : i) * width * size;
        for (gint64 j = 0; j < columns.count; j++, to += size)
            memcpy(to, row + (columns.indices ? columns.indices[j] : j) * size, size);
    }
    return cop_matrix_new_take(type, rows.count, columns.count, values, row_names, column_names);
}
