#include "io/table/layout.h"

#include "core/memory.h"

void cop_layout_clear(CopLayout *layout)
{
    g_clear_pointer(&layout->roles, g_free);
    g_clear_pointer(&layout->column_annotations, cop_names_unref);
}

gboolean cop_layout_state_roles(CopLayout *layout, const CopGrid *grid, gint64 names,
                                gint64 first_value, GError **error)
{
    layout->roles = cop_new(CopRole, grid->width, error);
    for (gint64 i = 0; layout->roles && i < grid->width; i++)
        layout->roles[i] = i == names        ? COP_ROLE_NAMES
                           : i < first_value ? COP_ROLE_ANNOTATION
                                             : COP_ROLE_VALUE;
    return layout->roles != NULL;
}

gboolean cop_layout_annotate_columns(CopLayout *layout, const CopGrid *grid, const CopRow *row,
                                     GError **error)
{
    const CopRowProfile profile = cop_grid_profile(grid, row);
    if (profile.cells < grid->width || profile.extent > grid->width)
        return cop_grid_refuse_ragged(grid, row, error);
    g_autofree const char **texts = cop_new(const char *, grid->width, error);
    if (!texts)
        return FALSE;
    CopCursor cursor = cop_grid_cursor(grid, row);
    CopCell cell;
    for (gint64 i = 0; i < grid->width && cop_cursor_next(&cursor, &cell); i++) {
        texts[i] = cop_cell_take_text(&cell);
        if (i > 0 && g_strcmp0(texts[i], layout->null_annotation) == 0)
            texts[i] = "";
    }
    if (!layout->column_annotations)
        layout->column_annotations = cop_names_new(grid->width);
    return cop_names_add_annotation(layout->column_annotations, texts[0], texts, error);
}
