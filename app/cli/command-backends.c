#include "arguments.h"
#include "core/backend.h"
#include "summary.h"

static void add_flags(const CliCommand *command, CliFlags *flags)
{
    cli_flags_add(flags, CLI_GROUP_REPORTING, &cli_json_param);
}

static JsonObject *probe(const CopBackend *backend)
{
    g_autoptr(GError) reason = NULL;
    g_autofree char *description = backend->probe(&reason);
    JsonObject *entry = json_object_new();

    json_object_set_string_member(entry, "name", backend->name);
    json_object_set_boolean_member(entry, "available", description != NULL);
    json_object_set_string_member(entry, "detail", description ? description : reason->message);
    json_object_set_boolean_member(entry, "built", backend->is_built());
    return entry;
}

static void print_entry(JsonArray *entries, guint index, JsonNode *node, gpointer unused)
{
    JsonObject *entry = json_node_get_object(node);

    printf("%-6s %-12s %s\n", json_object_get_string_member(entry, "name"),
           json_object_get_boolean_member(entry, "available") ? "available" : "unavailable",
           json_object_get_string_member(entry, "detail"));
}

static gboolean list_backends(const CliCommand *command, const CliArguments *arguments,
                              GError **error)
{
    g_autoptr(JsonObject) summary = json_object_new();
    JsonArray *entries = json_array_new();

    for (const CopBackend *backend = cop_backends(); backend->name; backend++)
        json_array_add_object_element(entries, probe(backend));
    json_object_set_array_member(summary, "backends", entries);

    if (cli_arguments_is_on(arguments, &cli_json_param))
        cli_print_json(stdout, summary);
    else
        json_array_foreach_element(entries, print_entry, NULL);
    return TRUE;
}

const CliCommand cli_backends_command = {
    .name = "backends",
    .help = "List where jobs can run, and why not elsewhere.",
    .add_flags = add_flags,
    .run = list_backends,
};
