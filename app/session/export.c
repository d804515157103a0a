#include "app/session/export.h"

#include "app/session/worker.h"
#include "core/output.h"
#include "core/result.h"

typedef struct {
    CopResult *result;
    gint64 cuts[2];
    CopExportFunc write;
    char *name, *path;
} Request;

gboolean cop_export_result_file(CopResult *result, const char *name, CopStagedFile *file,
                                GError **error)
{
    return cop_result_write(result, file, NULL, error);
}

gboolean cop_export_recipe(CopResult *result, const char *name, CopStagedFile *file, GError **error)
{
    g_autofree char *json = cop_result_job_to_json(result);
    fprintf(cop_staged_file_get_stream(file), "%s\n", g_strchomp(json));
    return TRUE;
}

gboolean cop_export_output(CopResult *result, const char *name, CopStagedFile *file, GError **error)
{
    const CopOutput *output = cop_output_find(name);
    const CopDestination to = cop_destination_of(file, NULL);
    return cop_output_check(output, cop_result_get_job(result), to.path, error) &&
           cop_output_write(output, result, &to, error);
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
    g_free(request->name);
    g_free(request->path);
    g_free(request);
}

static CopResult *apply_cuts(const Request *request, GError **error)
{
    CopResult *result = cop_result_ref(request->result);
    for (CopAxis axis = COP_AXIS_ROWS; result && axis <= COP_AXIS_COLUMNS; axis++) {
        gint64 k = request->cuts[axis];
        if (k > 0) {
            g_autoptr(CopResult) earlier = result;
            result = cop_result_recut(earlier, axis, k > 1 ? k : 0, error);
        }
    }
    return result;
}

static void write_file(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Request *request = data;
    GError *error = NULL;
    g_autoptr(CopResult) result = apply_cuts(request, &error);
    CopStagedFile *file = result ? cop_staged_file_new(request->path, &error) : NULL;
    gboolean is_written = file && request->write(result, request->name, file, &error) &&
                          cop_staged_file_commit(file, &error);
    g_clear_pointer(&file, cop_staged_file_free);
    if (is_written)
        g_task_return_pointer(task, g_strdup(request->path), g_free);
    else
        g_task_return_error(task, error);
}

void cop_export_async(CopEntry *entry, CopExportFunc write, const char *name, const char *path,
                      GAsyncReadyCallback callback, gpointer data)
{
    Request *request = g_new(Request, 1);
    *request = (Request){
        .result = cop_result_ref(cop_entry_get_result(entry)),
        .cuts = {cop_entry_get_cut(entry, COP_AXIS_ROWS),
                 cop_entry_get_cut(entry, COP_AXIS_COLUMNS)},
        .write = write,
        .name = g_strdup(name),
        .path = g_strdup(path),
    };
    g_autoptr(GTask) task = g_task_new(NULL, NULL, callback, data);
    g_task_set_task_data(task, request, free_request);
    cop_worker_run(task, write_file);
}

char *cop_export_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}
