/* Writing GCT: version 1.2, which more tools read, unless the annotations need 1.3. */
#include "io/outputs/outputs.h"
#include "io/table/write.h"

static gboolean fits_version_2(const CopNames *rows, const CopNames *columns)
{
    const guint count = cop_names_count_annotations(rows);
    return cop_names_count_annotations(columns) == 0 &&
           (count == 0 ||
            (count == 1 &&
             g_ascii_strcasecmp(cop_names_get_annotation(rows, 0)->heading, "Description") == 0));
}

static void write_cell(FILE *stream, const CopTextColumn *texts, gint64 index)
{
    fputc('\t', stream);
    cop_table_write_plain_name(stream, texts, index);
}

static void end_with_columns(FILE *stream, const CopTextColumn *texts, gint64 count)
{
    for (gint64 column = 0; column < count; column++)
        write_cell(stream, texts, column);
    fputc('\n', stream);
}

static void write_head_2(FILE *stream, const CopMatrix *matrix, const CopNames *columns)
{
    fprintf(stream, "#1.2\n%" G_GINT64_FORMAT "\t%" G_GINT64_FORMAT "\nName\tDescription",
            cop_matrix_get_rows(matrix), cop_matrix_get_columns(matrix));
    end_with_columns(stream, cop_names_get_names(columns), cop_matrix_get_columns(matrix));
}

static void write_head_3(FILE *stream, const CopMatrix *matrix, const CopNames *rows,
                         const CopNames *columns)
{
    const gint64 width = cop_matrix_get_columns(matrix);
    fprintf(stream, "#1.3\n%" G_GINT64_FORMAT "\t%" G_GINT64_FORMAT "\t%u\t%u\nid",
            cop_matrix_get_rows(matrix), width, cop_names_count_annotations(rows),
            cop_names_count_annotations(columns));
    for (guint i = 0; i < cop_names_count_annotations(rows); i++) {
        fputc('\t', stream);
        cop_table_write_plain(stream, cop_names_get_annotation(rows, i)->heading);
    }
    end_with_columns(stream, cop_names_get_names(columns), width);

    for (guint i = 0; i < cop_names_count_annotations(columns); i++) {
        const CopTextColumn *annotation = cop_names_get_annotation(columns, i);
        cop_table_write_plain(stream, annotation->heading);
        for (guint blank = 0; blank < cop_names_count_annotations(rows); blank++)
            fputs("\tna", stream);
        end_with_columns(stream, annotation, width);
    }
}

gboolean cop_gct_write(const CopMatrix *matrix, const CopDestination *to, GError **error)
{
    const CopNames *rows = cop_matrix_get_names(matrix, COP_AXIS_ROWS);
    const CopNames *columns = cop_matrix_get_names(matrix, COP_AXIS_COLUMNS);
    const gboolean is_version_2 = fits_version_2(rows, columns);
    if (is_version_2)
        write_head_2(to->stream, matrix, columns);
    else
        write_head_3(to->stream, matrix, rows, columns);

    for (gint64 row = 0; row < cop_matrix_get_rows(matrix) && !ferror(to->stream); row++) {
        if (g_cancellable_set_error_if_cancelled(to->cancellable, error))
            return FALSE;
        cop_table_write_plain_name(to->stream, cop_names_get_names(rows), row);
        for (guint i = 0; i < cop_names_count_annotations(rows); i++)
            write_cell(to->stream, cop_names_get_annotation(rows, i), row);
        fputs(is_version_2 && cop_names_count_annotations(rows) == 0 ? "\tna\t" : "\t", to->stream);
        cop_table_write_values(to->stream, matrix, row, NULL, '\t', is_version_2 ? "" : "NaN");
        fputc('\n', to->stream);
    }
    return TRUE;
}
