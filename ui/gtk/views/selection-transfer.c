#include "ui/gtk/views/selection-transfer.h"

#include "app/session/describe.h"
#include "app/session/export.h"
#include "app/session/search.h"
#include "app/session/worker.h"
#include "ui/gtk/file-chooser.h"
#include "ui/gtk/views/toast.h"
#include "ui/scene/live-scene.h"

#define MAX_COPIED_CELLS 2000000

typedef struct {
    GtkWidget *widget;
    CopEntry *entry;
    CopPart *part;
    const CopTextColumn *names; /* the result owns them */
    gint64 cuts[COP_N_AXES];
    gboolean with_values;
} Transfer;

static void free_transfer(Transfer *transfer)
{
    g_clear_weak_pointer(&transfer->widget);
    g_object_unref(transfer->entry);
    g_clear_pointer(&transfer->part, cop_part_free);
    g_free(transfer);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transfer, free_transfer)

static void report_failure(GtkWidget *widget, const GError *error)
{
    g_autofree char *message = cop_describe_message(error->message, NULL);
    GtkRoot *window = widget ? gtk_widget_get_root(widget) : NULL;
    if (!window) {
        g_printerr("coppice: %s\n", error->message);
        return;
    }
    GtkWidget *dialog =
        adw_message_dialog_new(GTK_WINDOW(window), "The Selection Was Not Written", message);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", "_Close");
    gtk_window_present(GTK_WINDOW(dialog));
}

static Transfer *prepare(GtkWidget *widget, CopEntry *entry)
{
    const CopScene *scene = cop_live_scene_get(cop_live_scene_of(entry));
    const gint64 *orders[COP_N_AXES];
    g_autoptr(Transfer) transfer = g_new0(Transfer, 1);
    g_set_weak_pointer(&transfer->widget, widget);
    transfer->entry = g_object_ref(entry);
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        orders[axis] = scene ? scene->heatmap->axes[axis].order : NULL;
        transfer->cuts[axis] = cop_entry_get_cut(entry, axis);
    }
    g_autoptr(GError) error = NULL;
    transfer->part = cop_part_new(entry, orders, &error);
    if (!transfer->part) {
        report_failure(widget, error);
        return NULL;
    }
    transfer->names = scene ? scene->heatmap->axes[cop_part_get_axis(transfer->part)].names : NULL;
    return g_steal_pointer(&transfer);
}

static void make_text(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Transfer *transfer = data;
    CopResult *result = cop_entry_get_result(transfer->entry);
    GError *error = NULL;
    char *text = NULL;
    if (transfer->with_values) {
        g_autoptr(CopResult) cut = cop_result_dup_with_cuts(result, transfer->cuts, &error);
        text = cut ? cop_part_to_table(transfer->part, cut, &error) : NULL;
    } else {
        text = cop_part_list_names(transfer->part, cop_result_get_matrix(result), transfer->names);
    }
    if (text)
        g_task_return_pointer(task, text, g_free);
    else
        g_task_return_error(task, error);
}

static void on_text_made(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(Transfer) transfer = data;
    g_autoptr(GError) error = NULL;
    g_autofree char *text = g_task_propagate_pointer(G_TASK(result), &error);
    if (!text)
        report_failure(transfer->widget, error);
    if (!text || !transfer->widget)
        return;
    gdk_clipboard_set_text(gtk_widget_get_clipboard(transfer->widget), text);
    gint64 counts[COP_N_AXES];
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        gboolean is_copied = transfer->with_values || axis == cop_part_get_axis(transfer->part);
        counts[axis] = is_copied ? transfer->part->picks[axis].count : 0;
    }
    g_autofree char *extent = cop_describe_extent(counts[COP_AXIS_ROWS], counts[COP_AXIS_COLUMNS]);
    g_debug("copied: %s", extent);
    cop_toast(transfer->widget, "Copied the %s of %s", transfer->with_values ? "values" : "names",
              extent);
}

void cop_transfer_copy(GtkWidget *widget, CopEntry *entry, gboolean with_values)
{
    g_autoptr(Transfer) transfer = prepare(widget, entry);
    if (!transfer)
        return;
    const CopPick *picks = transfer->part->picks;
    if (with_values &&
        picks[COP_AXIS_ROWS].count * picks[COP_AXIS_COLUMNS].count > MAX_COPIED_CELLS) {
        cop_toast(widget, "That is too much for the clipboard; export the selection instead");
        return;
    }
    transfer->with_values = with_values;
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_text_made, transfer);
    g_task_set_task_data(task, g_steal_pointer(&transfer), NULL);
    cop_worker_run(task, make_text);
}

static gboolean write_part(CopResult *result, gpointer data, CopStagedFile *file, GError **error)
{
    const Transfer *transfer = data;
    const CopDestination to = cop_destination_of(file, NULL);
    g_autofree char *path = g_ascii_strdown(to.path, -1);
    if (!g_str_has_suffix(path, ".txt"))
        return cop_part_write(transfer->part, result, &to, error);
    g_autofree char *names =
        cop_part_list_names(transfer->part, cop_result_get_matrix(result), transfer->names);
    fputs(names, to.stream);
    return TRUE;
}

static void on_written(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(Transfer) transfer = data;
    g_autoptr(GError) error = NULL;
    g_autofree char *path = cop_export_finish(result, &error);
    g_debug("export: %s", path ? path : error->message);
    g_autofree char *name = path ? g_filename_display_basename(path) : NULL;
    if (!path)
        report_failure(transfer->widget, error);
    else if (transfer->widget)
        cop_toast(transfer->widget, "Saved “%s”", name);
}

static void leave_to_callback(gpointer transfer)
{
}

static void on_path_chosen(const char *path, gpointer holder)
{
    Transfer *transfer = g_steal_pointer((Transfer **)holder);
    CopExportWriter writer = {
        .write = write_part, .data = transfer, .free_data = leave_to_callback};
    cop_export_with_async(transfer->entry, writer, path, on_written, transfer);
}

static void free_holder(gpointer holder)
{
    g_clear_pointer((Transfer **)holder, free_transfer);
    g_free(holder);
}

void cop_transfer_export(GtkWidget *widget, CopEntry *entry)
{
    static const char *const extensions[] = {".tsv", ".csv", ".txt", ".gct", ".npy", ".h5", NULL};
    Transfer *transfer = prepare(widget, entry);
    const CopFileQuestion question = {
        .title = "Save Selection", .stem = "selection", .extensions = extensions};
    if (transfer)
        cop_choose_file(widget, &question, on_path_chosen, g_memdup2(&transfer, sizeof transfer),
                        free_holder);
}
