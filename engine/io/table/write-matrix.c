/* Writing a matrix as a table that the table reader takes back with the same values. */
#include "data/matrix.h"
#include "io/table/write.h"

gboolean cop_table_write_matrix(const CopMatrix *matrix, char delimiter, const CopDestination *to,
                                GError **error)
{
    const CopTextColumn *rows = cop_names_get_names(cop_matrix_get_names(matrix, COP_AXIS_ROWS));
    const CopTextColumn *columns =
        cop_names_get_names(cop_matrix_get_names(matrix, COP_AXIS_COLUMNS));
    if (rows || columns) {
        cop_table_write_text(to->stream, rows ? rows->heading : "id", delimiter);
        for (gint64 column = 0; column < cop_matrix_get_columns(matrix); column++) {
            fputc(delimiter, to->stream);
            cop_table_write_name(to->stream, columns, column, delimiter);
        }
        fputc('\n', to->stream);
    }
    for (gint64 row = 0; row < cop_matrix_get_rows(matrix) && !ferror(to->stream); row++) {
        if (g_cancellable_set_error_if_cancelled(to->cancellable, error))
            return FALSE;
        if (rows || columns) {
            cop_table_write_name(to->stream, rows, row, delimiter);
            fputc(delimiter, to->stream);
        }
        cop_table_write_values(to->stream, matrix, row, delimiter, "NA");
        fputc('\n', to->stream);
    }
    return TRUE;
}
