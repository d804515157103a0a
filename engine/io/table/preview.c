/* A table's part of the import preview: its cells as they are typed, and the columns' roles. */
#include "io/table/table.h"

enum {
    LONGEST_CELL = 200 /* characters */
};

/* Its heading where that can be typed in a list and means no other column; else its number. */
static char *make_key(const char *heading, gint64 index, GHashTable *uses)
{
    if (*heading && !strchr(heading, ',') && !g_str_equal(heading, "none") &&
        !g_ascii_isspace(*heading) && !g_ascii_isspace(heading[strlen(heading) - 1]) &&
        GPOINTER_TO_SIZE(g_hash_table_lookup(uses, heading)) == 1)
        return g_strdup(heading);
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, index + 1);
    return g_strconcat(g_hash_table_contains(uses, number) ? "#" : "", number, NULL);
}

static void copy_columns(const CopTable *table, CopPreview *preview)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    for (gint64 i = 0; i < preview->n_columns; i++) {
        const CopColumn *column = &table->columns[i];
        char *heading = g_strdup(column->heading ? column->heading : "");
        preview->columns[i] = (CopPreviewColumn){heading, column->role, NULL, column->is_given};
        gsize count = GPOINTER_TO_SIZE(g_hash_table_lookup(uses, heading));
        g_hash_table_insert(uses, heading, GSIZE_TO_POINTER(count + 1));
    }
    for (gint64 i = 0; i < preview->n_columns; i++)
        preview->columns[i].key = make_key(preview->columns[i].heading, i, uses);
}

static char *copy_cell(CopCell cell)
{
    g_autofree char *copy = cop_cell_dup_text(&cell);
    return g_utf8_substring(copy, 0, MIN(g_utf8_strlen(copy, -1), LONGEST_CELL));
}

void cop_table_fill_preview(const CopTable *table, CopPreview *preview)
{
    const CopGrid *grid = &table->grid;
    preview->has_roles = TRUE;
    preview->n_rows = MIN(grid->n_rows - table->first_row, preview->max_rows);
    preview->n_columns = grid->width;
    preview->columns = g_new(CopPreviewColumn, grid->width);
    preview->cells = g_new(char *, preview->n_rows * grid->width);
    copy_columns(table, preview);

    char **out = preview->cells;
    for (gint64 row = 0; row < preview->n_rows; row++) {
        CopCursor cursor = cop_grid_cursor(grid, &grid->rows[table->first_row + row]);
        CopCell cell;
        for (gint64 i = 0; i < grid->width; i++)
            *out++ = cop_cursor_next(&cursor, &cell) ? copy_cell(cell) : g_strdup("");
    }
}
