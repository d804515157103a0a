#include "ui/tui/export-figures.h"

#if COP_HAVE_PLOTS
#include "ui/scene/figure.h"

static gboolean write_figure(CopResult *result, const char *name, CopStagedFile *file,
                             GError **error)
{
    g_autoptr(CopFigureRequest) request = cop_figure_request_new(name);
    return cop_figure_request_write(request, result, cop_staged_file_get_path(file),
                                    cop_staged_file_get_stream(file), NULL, error);
}

void tui_export_add_figures(GArray *kinds, CopEntry *entry)
{
    g_autoptr(CopResult) result = cop_entry_dup_result(entry, NULL);
    for (const CopFigure *const *figure = cop_figures(); result && *figure; figure++) {
        if (cop_figure_applies(*figure, result)) {
            CopExportKind kind = {(*figure)->name, (*figure)->title,
                                  g_strdupv((char *[]){".png", ".svg", ".pdf", NULL}),
                                  write_figure};
            g_array_append_val(kinds, kind);
        }
    }
}

gboolean tui_export_is_figure(const CopExportKind *kind)
{
    return kind->write == write_figure;
}
#else
void tui_export_add_figures(GArray *kinds, CopEntry *entry)
{
}

gboolean tui_export_is_figure(const CopExportKind *kind)
{
    return FALSE;
}
#endif
