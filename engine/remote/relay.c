#include "remote/relay.h"

#include "core/event.h"
#include "core/json.h"
#include "core/result.h"
#include "data/matrix.h"
#include "io/result/check.h"
#include "remote/parcel.h"
#include <unistd.h>

#define CANCELLED_CODE "cancelled"
#define PARTIAL_TYPE "(sa(sixxay))" /* the summary; each array's name, type, shape and values */

static const char *const code_names[] = {
    [COP_ERROR_USAGE] = "usage",
    [COP_ERROR_INPUT] = "input",
    [COP_ERROR_FILE] = "file",
    [COP_ERROR_MEMORY] = "memory",
    [COP_ERROR_UNAVAILABLE] = "unavailable",
    [COP_ERROR_CONSTANT_ROW] = "constant-row",
    [COP_ERROR_LAUNCH] = "launch",
};

static const char *name_code(const GError *failure)
{
    if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return CANCELLED_CODE;
    gboolean is_known =
        failure->domain == COP_ERROR && (gsize)failure->code < G_N_ELEMENTS(code_names);
    return code_names[is_known ? failure->code : COP_ERROR_FILE];
}

char *cop_relay_write_event(const CopEvent *event, const GError *failure)
{
    g_autofree char *json = cop_event_to_json(event);
    if (failure == NULL)
        return g_strconcat(json, "\n", NULL);
    return g_strdup_printf("%.*s,\"code\":\"%s\"}\n", (int)strlen(json) - 1, json,
                           name_code(failure));
}

static GError *new_failure(const char *code, const char *message)
{
    if (g_str_equal(code, CANCELLED_CODE))
        return g_error_new_literal(G_IO_ERROR, G_IO_ERROR_CANCELLED, message);
    for (gsize i = 0; i < G_N_ELEMENTS(code_names); i++)
        if (g_str_equal(code, code_names[i]))
            return g_error_new_literal(COP_ERROR, (int)i, message);
    return g_error_new_literal(COP_ERROR, COP_ERROR_LAUNCH, message);
}

static double get_number(JsonObject *object, const char *name, double fallback)
{
    JsonNode *node = json_object_get_member(object, name);
    return node != NULL && JSON_NODE_HOLDS_VALUE(node) ? json_node_get_double(node) : fallback;
}

static void take_line(CopRelay *relay, const char *line)
{
    g_autoptr(JsonObject) event = cop_json_parse_object(line);
    if (event == NULL)
        return;
    const char *kind = cop_json_get_text(event, "event", ""),
               *said = cop_json_get_text(event, "message", "");
    g_autofree char *message =
        relay->sent != NULL ? cop_parcel_reword(said, relay->given, relay->sent) : g_strdup(said);
    if (g_str_equal(kind, "progress"))
        cop_context_repeat_progress(relay->context, cop_json_get_text(event, "phase", ""),
                                    get_number(event, "fraction", 0),
                                    get_number(event, "seconds_left", -1));
    else if (g_str_equal(kind, "estimate"))
        cop_context_report_estimate(relay->context, MAX(get_number(event, "bytes", 0), 0));
    else if (g_str_equal(kind, "warning"))
        cop_context_warn(relay->context, "%s", message);
    else if (g_str_equal(kind, "failed") && relay->failure == NULL)
        relay->failure = new_failure(cop_json_get_text(event, "code", ""), message);
    relay->has_partial |= g_str_equal(kind, "partial");
    relay->is_done |= g_str_equal(kind, "done");
}

void cop_relay_feed(CopRelay *relay, const char *bytes, gsize length)
{
    if (relay->unfinished == NULL)
        relay->unfinished = g_string_new(NULL);
    GString *text = g_string_append_len(relay->unfinished, bytes, (gssize)length);
    gsize taken = 0;
    for (char *end; (end = memchr(text->str + taken, '\n', text->len - taken)) != NULL;) {
        *end = '\0';
        take_line(relay, text->str + taken);
        taken = (gsize)(end + 1 - text->str);
    }
    g_string_erase(text, 0, (gssize)taken);
}

void cop_relay_clear(CopRelay *relay)
{
    g_clear_error(&relay->failure);
    if (relay->unfinished != NULL)
        g_string_free(g_steal_pointer(&relay->unfinished), TRUE);
}

gboolean cop_relay_write_partial(const CopResult *partial, const char *path)
{
    GVariantBuilder arrays;
    g_variant_builder_init(&arrays, G_VARIANT_TYPE("a(sixxay)"));
    const CopArray *array = NULL;
    for (guint i = 0; (array = cop_result_get_nth_array(partial, i)) != NULL; i++)
        g_variant_builder_add(
            &arrays, "(sixx@ay)", array->name, (int)array->type, array->rows, array->columns,
            g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, array->values, TRUE));
    g_autofree char *summary = cop_result_summary_to_json(partial);
    g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_new(PARTIAL_TYPE, summary, &arrays));
    unlink(path); /* or GLib would wait for the disk; a reader keeps what it has opened */
    return g_file_set_contents(path, g_variant_get_data(packed), (gssize)g_variant_get_size(packed),
                               NULL);
}

CopResult *cop_relay_read_partial(const char *path, const CopJob *job, CopMatrix *matrix)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file == NULL)
        return NULL;
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    g_autoptr(GVariant) packed =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(PARTIAL_TYPE), bytes, FALSE));
    g_autoptr(GVariantIter) arrays = NULL;
    const char *text = NULL;
    g_variant_get(packed, "(&sa(sixxay))", &text, &arrays);
    g_autoptr(JsonObject) summary = cop_json_parse_object(text);
    if (summary == NULL)
        return NULL;

    g_autoptr(CopResult) partial = cop_result_new(job, matrix, summary);
    const char *name = NULL;
    int type = 0;
    gint64 rows = 0, columns = 0;
    GVariant *stored = NULL;
    while (g_variant_iter_loop(arrays, "(&sixx@ay)", &name, &type, &rows, &columns, &stored)) {
        /* A copy, because a variant does not align its bytes. */
        g_autoptr(GBytes) values =
            g_bytes_new(g_variant_get_data(stored), g_variant_get_size(stored));
        cop_result_set_array(partial, name, type, rows, columns, values);
    }
    return cop_result_check(partial, NULL) ? g_steal_pointer(&partial) : NULL;
}
