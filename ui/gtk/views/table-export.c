#include "ui/gtk/views/table-export.h"

#include "app/session/describe.h"
#include "app/session/worker.h"
#include "ui/gtk/saving.h"
#include "ui/gtk/views/toast.h"

#define MOST_COPIED_CELLS 5e6

typedef struct {
    CopSheet *sheet;
    CopIndexSet *only;
} Copy;

static void free_copy(gpointer data)
{
    cop_sheet_unref(((Copy *)data)->sheet);
    cop_index_set_unref(((Copy *)data)->only);
    g_free(data);
}

static void write_text(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Copy *copy = data;
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (stream)
        cop_sheet_write(copy->sheet, copy->only, '\t', stream);
    gboolean has_failed = !stream || ferror(stream);
    if ((stream && fclose(stream) != 0) || has_failed)
        g_clear_pointer(&text, g_free);
    g_task_return_pointer(task, text, g_free);
}

static gint64 count_lines(const Copy *copy)
{
    return copy->only ? copy->only->count : copy->sheet->n_lines;
}

static void on_text_written(GObject *widget, GAsyncResult *task, gpointer unused)
{
    g_autofree char *text = g_task_propagate_pointer(G_TASK(task), NULL);
    gint64 lines = count_lines(g_task_get_task_data(G_TASK(task)));
    g_autofree char *count = cop_describe_count(lines);
    if (!text) {
        cop_toast(GTK_WIDGET(widget), "There is not enough memory to copy that");
        return;
    }
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(widget)), text);
    cop_toast(GTK_WIDGET(widget), "Copied %s line%s", count, lines == 1 ? "" : "s");
    g_debug("copied: %s lines", count);
}

void cop_sheet_copy(GtkWidget *from, CopSheet *sheet, const CopIndexSet *only)
{
    Copy *copy = g_new(Copy, 1);
    *copy = (Copy){cop_sheet_ref(sheet),
                   cop_index_set_count(only) > 0 ? cop_index_set_ref(only) : NULL};
    if ((double)count_lines(copy) * (double)sheet->n_fields > MOST_COPIED_CELLS) {
        cop_toast(from, "That is too much for the clipboard; save the table instead");
        free_copy(copy);
        return;
    }
    g_autoptr(GTask) task = g_task_new(from, NULL, on_text_written, NULL);
    g_task_set_task_data(task, copy, free_copy);
    cop_worker_run(task, write_text);
}

static gboolean write_file(CopResult *result, gpointer sheet, CopStagedFile *file, GError **error)
{
    const char *path = cop_staged_file_get_path(file);
    g_autofree char *lower = g_ascii_strdown(path, -1);
    gboolean has_commas = g_str_has_suffix(lower, ".csv");
    if (!has_commas && !g_str_has_suffix(lower, ".tsv"))
        return cop_fail(error, COP_ERROR_USAGE,
                        "cannot write a table to %s: its name must end in .tsv or .csv", path);
    cop_sheet_write(sheet, NULL, has_commas ? ',' : '\t', cop_staged_file_get_stream(file));
    return TRUE;
}

void cop_sheet_save(GtkWidget *from, CopSession *session, CopSheet *sheet)
{
    static const char *const extensions[] = {".tsv", ".csv", NULL};
    cop_save_as(from, session, (CopSaveQuestion){"table", "Table", extensions},
                (CopExportWriter){write_file, cop_sheet_ref(sheet), (GDestroyNotify)cop_sheet_unref,
                                  FALSE});
}
