/* In place of the reader, in a build without the `xlsx` feature. */
#include "io/xlsx/read.h"

gboolean cop_xlsx_read_grid(CopGrid *grid, CopSource *source, const char *name, CopContext *context,
                            GError **error)
{
    return cop_fail(error, COP_ERROR_UNAVAILABLE,
                    "%s: this build cannot read workbooks; save the sheet as CSV, or build with "
                    "libarchive, Expat and -Dxlsx=enabled",
                    cop_source_get_name(source));
}

CopMatrix *cop_xlsx_read(CopSource *source, const CopJob *job, CopContext *context,
                         JsonObject *summary, GError **error)
{
    cop_xlsx_read_grid(NULL, source, NULL, context, error);
    return NULL;
}
