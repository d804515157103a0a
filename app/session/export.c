#include "app/session/export.h"

#include "app/session/appearance.h"
#include "app/session/worker.h"
#include "core/output.h"
#include "core/result.h"

#define MOST_OMISSIONS_LISTED 5

typedef struct {
    CopResult *result;
    gint64 cuts[2];
    CopExportWriter writer;
    char *path;
} Request;

/* Shared by the exports that are under way. Both are used on the main thread only. */
static GCancellable *running;
static guint n_running;

gboolean cop_export_result_file(CopResult *result, const char *name, CopStagedFile *file,
                                GError **error)
{
    return cop_result_write(result, file, g_cancellable_get_current(), error);
}

gboolean cop_export_recipe(CopResult *result, const char *name, CopStagedFile *file, GError **error)
{
    g_autofree char *json = cop_result_job_to_json(result);
    fprintf(cop_staged_file_get_stream(file), "%s\n", g_strchomp(json));
    return TRUE;
}

static gboolean write_output(CopResult *result, const char *name, CopStagedFile *file,
                             GPtrArray *left_out, GError **error)
{
    const CopOutput *output = cop_output_find(name);
    CopDestination to = cop_destination_of(file, g_cancellable_get_current());
    to.left_out = left_out;
    return cop_output_check(output, cop_result_get_job(result), to.path, error) &&
           cop_output_write(output, result, &to, error);
}

gboolean cop_export_output(CopResult *result, const char *name, CopStagedFile *file, GError **error)
{
    return write_output(result, name, file, NULL, error);
}

/* The "labels" are the columns' when only the columns are clustered. */
gboolean cop_export_has_output(CopEntry *entry, const char *name)
{
    CopResult *result = cop_entry_get_result(entry);
    if (!result)
        return FALSE;
    if (g_str_has_suffix(name, "labels")) {
        CopTree tree;
        gboolean has_rows = cop_result_get_tree(result, COP_AXIS_ROWS, &tree);
        gboolean is_second = g_str_has_prefix(name, "column-");
        gint64 k =
            cop_entry_get_cut(entry, has_rows && !is_second ? COP_AXIS_ROWS : COP_AXIS_COLUMNS);
        if (k > 0 && (has_rows || !is_second))
            return k > 1;
    }
    return cop_output_is_in(cop_output_find(name), result);
}

static void free_request(gpointer data)
{
    Request *request = data;
    cop_result_unref(request->result);
    request->writer.free_data(request->writer.data);
    g_free(request->path);
    g_free(request);
}

static void write_file(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Request *request = data;
    GError *error = NULL;
    g_autoptr(CopResult) result = cop_result_dup_with_cuts(request->result, request->cuts, &error);
    CopStagedFile *file = result ? cop_staged_file_new(request->path, &error) : NULL;
    g_cancellable_push_current(cancellable);
    gboolean is_written = file &&
                          request->writer.write(result, request->writer.data, file, &error) &&
                          !g_cancellable_set_error_if_cancelled(cancellable, &error) &&
                          cop_staged_file_commit(file, &error);
    g_cancellable_pop_current(cancellable);
    g_clear_pointer(&file, cop_staged_file_free);
    if (is_written)
        g_task_return_pointer(task, g_strdup(request->path), g_free);
    else
        g_task_return_error(task, error);
}

void cop_export_with_async(CopEntry *entry, CopExportWriter writer, const char *path,
                           GAsyncReadyCallback callback, gpointer data)
{
    Request *request = g_new(Request, 1);
    *request = (Request){
        .result = cop_appearance_dress(entry),
        .cuts = {cop_entry_get_cut(entry, COP_AXIS_ROWS),
                 cop_entry_get_cut(entry, COP_AXIS_COLUMNS)},
        .writer = writer,
        .path = g_strdup(path),
    };
    running = running ? running : g_cancellable_new();
    n_running++;
    g_autoptr(GTask) task = g_task_new(entry, running, callback, data);
    g_task_set_check_cancellable(task, FALSE); /* a file that is in place stays so */
    g_task_set_task_data(task, request, free_request);
    cop_worker_run(task, write_file);
}

typedef struct {
    CopExportFunc write;
    GPtrArray *left_out;
    char name[];
} Named;

static void free_named(gpointer data)
{
    Named *named = data;
    g_ptr_array_unref(named->left_out);
    g_free(named);
}

static gboolean write_named(CopResult *result, gpointer data, CopStagedFile *file, GError **error)
{
    const Named *named = data;
    if (named->write == cop_export_output)
        return write_output(result, named->name, file, named->left_out, error);
    return named->write(result, named->name, file, error);
}

CopExportWriter cop_export_writer_for(CopExportFunc write, const char *name)
{
    gsize size = strlen(name) + 1;
    Named *named = g_malloc(sizeof(Named) + size);
    named->write = write;
    named->left_out = g_ptr_array_new_with_free_func(g_free);
    memcpy(named->name, name, size);
    return (CopExportWriter){write_named, named, free_named, write == cop_export_result_file};
}

void cop_export_async(CopEntry *entry, CopExportFunc write, const char *name, const char *path,
                      GAsyncReadyCallback callback, gpointer data)
{
    cop_export_with_async(entry, cop_export_writer_for(write, name), path, callback, data);
}

char *cop_export_finish(GAsyncResult *result, GError **error)
{
    GTask *task = G_TASK(result);
    const Request *request = g_task_get_task_data(task);
    if (--n_running == 0)
        g_clear_object(&running);
    if (request->writer.saves_result && !g_task_had_error(task))
        cop_entry_mark_saved(g_task_get_source_object(task));
    return g_task_propagate_pointer(task, error);
}

char *cop_export_describe_omissions(GAsyncResult *result)
{
    const Request *request = g_task_get_task_data(G_TASK(result));
    const Named *named = request->writer.write == write_named ? request->writer.data : NULL;
    if (!named || named->left_out->len == 0)
        return NULL;
    GString *text = g_string_new("This format has no place for the ");
    for (guint i = 0; i < MIN(named->left_out->len, MOST_OMISSIONS_LISTED); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "",
                               (const char *)named->left_out->pdata[i]);
    if (named->left_out->len > MOST_OMISSIONS_LISTED)
        g_string_append_printf(text, " and %u more", named->left_out->len - MOST_OMISSIONS_LISTED);
    g_string_append(text, ". A .gct or .h5 file keeps every annotation.");
    return g_string_free(text, FALSE);
}

gboolean cop_export_is_running(void)
{
    return n_running > 0;
}

void cop_export_cancel_all(void)
{
    g_cancellable_cancel(running);
    g_clear_object(&running);
}
