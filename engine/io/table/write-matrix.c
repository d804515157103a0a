/* Writing a matrix as a table that the table reader takes back with the same values. */
#include "data/matrix.h"
#include "io/table/table.h"
#include "io/table/write.h"

typedef struct {
    const CopTextColumn *row_names, *column_names; /* either may be NULL */
    const char *corner;                            /* NULL if rows start with their values */
    GPtrArray *annotations;                        /* of CopTextColumn */
    gboolean has_header;
} Layout;

static CopCell as_cell(const char *text)
{
    return (CopCell){(char *)text, (gint64)strlen(text), FALSE};
}

static CopColumn count_kinds(const CopTextColumn *texts, gint64 length)
{
    CopColumn column = {0};
    for (gint64 i = 0; texts && i < length; i++) {
        const CopCell cell = as_cell(texts->values[i]);
        column.kinds[cop_cell_guess_kind(&cell)]++;
    }
    return column;
}

static gboolean reads_as_text(const CopTextColumn *texts, gint64 length)
{
    const CopColumn column = count_kinds(texts, length);
    return !cop_column_is_numeric(&column);
}

static gboolean heads_names(const char *heading)
{
    const CopCell cell = as_cell(heading);
    return cop_is_names_heading(&cell);
}

/* An annotation of numbers would come back as values. */
static void choose_annotations(Layout *layout, const CopMatrix *matrix, const CopDestination *to)
{
    const CopNames *rows = cop_matrix_get_names(matrix, COP_AXIS_ROWS);
    for (guint i = 0; i < cop_names_count_annotations(rows); i++) {
        const CopTextColumn *annotation = cop_names_get_annotation(rows, i);
        const CopCell heading = as_cell(annotation->heading);
        if (cop_is_class_heading(&heading) ||
            reads_as_text(annotation, cop_matrix_get_rows(matrix)))
            g_ptr_array_add(layout->annotations, (gpointer)annotation);
        else
            cop_destination_leave_out(to, "row annotation %s", annotation->heading);
    }
    const CopNames *columns = cop_matrix_get_names(matrix, COP_AXIS_COLUMNS);
    for (guint i = 0; i < cop_names_count_annotations(columns); i++)
        cop_destination_leave_out(to, "column annotation %s",
                                  cop_names_get_annotation(columns, i)->heading);
}

/* "id" in the corner marks both the header and the names where nothing else would. */
static const char *choose_corner(const Layout *layout, const CopMatrix *matrix)
{
    const CopTextColumn *names = layout->row_names, *headings = layout->column_names;
    const gboolean header_shows =
        headings && count_kinds(headings, cop_matrix_get_columns(matrix)).kinds[COP_CELL_WORD] ==
                        cop_matrix_get_columns(matrix);
    if (!layout->has_header)
        return NULL;
    if (!names)
        return header_shows && !heads_names(headings->values[0]) ? NULL : "id";
    if (heads_names(names->heading))
        return *names->heading || header_shows ? names->heading : "id";
    return header_shows && reads_as_text(names, cop_matrix_get_rows(matrix)) ? names->heading
                                                                             : "id";
}

/* For `row` -1, their headings. */
static void end_line(FILE *stream, const Layout *layout, gint64 row, char delimiter)
{
    for (guint i = 0; i < layout->annotations->len; i++) {
        const CopTextColumn *annotation = layout->annotations->pdata[i];
        fputc(delimiter, stream);
        cop_table_write_text(stream, row < 0 ? annotation->heading : annotation->values[row],
                             delimiter);
    }
    fputc('\n', stream);
}

static void write_header(FILE *stream, const Layout *layout, gint64 columns, char delimiter)
{
    if (layout->corner)
        cop_table_write_text(stream, layout->corner, delimiter);
    for (gint64 column = 0; column < columns; column++) {
        if (layout->corner || column > 0)
            fputc(delimiter, stream);
        cop_table_write_name(stream, layout->column_names, column, delimiter);
    }
    end_line(stream, layout, -1, delimiter);
}

gboolean cop_table_write_matrix(const CopMatrix *matrix, char delimiter, const CopDestination *to,
                                GError **error)
{
    g_autoptr(GPtrArray) annotations = g_ptr_array_new();
    Layout layout = {
        .row_names = cop_names_get_names(cop_matrix_get_names(matrix, COP_AXIS_ROWS)),
        .column_names = cop_names_get_names(cop_matrix_get_names(matrix, COP_AXIS_COLUMNS)),
        .annotations = annotations,
    };
    choose_annotations(&layout, matrix, to);
    layout.has_header = layout.row_names || layout.column_names || annotations->len > 0;
    layout.corner = choose_corner(&layout, matrix);

    if (layout.has_header)
        write_header(to->stream, &layout, cop_matrix_get_columns(matrix), delimiter);
    for (gint64 row = 0; row < cop_matrix_get_rows(matrix) && !ferror(to->stream); row++) {
        if (g_cancellable_set_error_if_cancelled(to->cancellable, error))
            return FALSE;
        if (layout.corner) {
            cop_table_write_name(to->stream, layout.row_names, row, delimiter);
            fputc(delimiter, to->stream);
        }
        cop_table_write_values(to->stream, matrix, row, NULL, delimiter, "NA");
        end_line(to->stream, &layout, row, delimiter);
    }
    return TRUE;
}
