#include "app/session/part.h"

#include "core/memory.h"
#include "core/result-part.h"

CopPart *cop_part_new(CopEntry *entry, const gint64 *const orders[2], GError **error)
{
    const CopMatrix *matrix = cop_result_get_matrix(cop_entry_get_result(entry));
    g_autoptr(CopPart) part = g_new0(CopPart, 1);
    for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++) {
        const CopIndexSet *set = cop_selection_get(cop_selection_of(entry), axis);
        gboolean is_selected = part->is_selected[axis] = cop_index_set_count(set) > 0;
        gint64 length = cop_matrix_get_length(matrix, axis), count = 0;
        gint64 *indices = cop_new(gint64, is_selected ? set->count : length, error);
        if (!indices)
            return NULL;
        for (gint64 position = 0; position < length; position++) {
            gint64 index = orders[axis] ? orders[axis][position] : position;
            if (!is_selected || cop_index_set_contains(set, index))
                indices[count++] = index;
        }
        part->picks[axis] = (CopPick){indices, count};
    }
    return g_steal_pointer(&part);
}

void cop_part_free(CopPart *part)
{
    g_free((gpointer)part->picks[COP_AXIS_ROWS].indices);
    g_free((gpointer)part->picks[COP_AXIS_COLUMNS].indices);
    g_free(part);
}

CopAxis cop_part_get_axis(const CopPart *part)
{
    gboolean is_columns = part->is_selected[COP_AXIS_COLUMNS] && !part->is_selected[COP_AXIS_ROWS];
    return is_columns ? COP_AXIS_COLUMNS : COP_AXIS_ROWS;
}

char *cop_part_list_names(const CopPart *part, const CopMatrix *matrix, const CopTextColumn *shown)
{
    CopAxis axis = cop_part_get_axis(part);
    GString *text = g_string_new(NULL);
    for (gint64 i = 0; i < part->picks[axis].count; i++) {
        gint64 index = part->picks[axis].indices[i];
        gsize start = text->len;
        const char *name = shown && *shown->values[index]
                               ? shown->values[index]
                               : cop_matrix_get_name(matrix, axis, index);
        if (name)
            g_string_append(text, name);
        else
            g_string_append_printf(text, "%" G_GINT64_FORMAT, index + 1);
        g_strdelimit(text->str + start, "\t\r\n", ' ');
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

gboolean cop_part_write(const CopPart *part, const CopResult *result, const CopDestination *to,
                        GError **error)
{
    g_autoptr(CopResult) picked = cop_result_pick(result, part->picks, error);
    return picked && cop_output_write(cop_output_find("matrix"), picked, to, error);
}

char *cop_part_to_table(const CopPart *part, const CopResult *result, GError **error)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    gboolean is_written =
        stream &&
        cop_part_write(part, result, &(CopDestination){.path = "-", .stream = stream}, error);
    gboolean is_whole = stream && !ferror(stream);
    is_whole &= stream && fclose(stream) == 0;
    if (!is_whole && (is_written || !stream))
        g_set_error(error, COP_ERROR, COP_ERROR_MEMORY, "there is no memory for the copy");
    return is_written && is_whole ? g_steal_pointer(&text) : NULL;
}
