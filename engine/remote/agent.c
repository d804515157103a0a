#include "remote/agent.h"

#include "core/json.h"
#include "remote/agent-text.h"
#include "remote/host.h"
#include "remote/shell.h"
#include <string.h>

#define MARK "@coppice"

enum {
    LONGEST_LINE = 1 << 20,
};

typedef struct {
    const CopAgentCall *call;
    CopReply *reply;
    GString *line;
    guint64 bytes_left; /* of a file, which comes raw after the line that gives its length */
} Listener;

static void append_variable(GString *script, const char *name, const char *text)
{
    g_autofree char *quoted = g_shell_quote(text);
    g_string_append_printf(script, "%s=%s\n", name, quoted);
}

static char *write_script(const CopHost *host, const CopAgentCall *call)
{
    g_autofree char *directory = cop_shell_path(cop_host_get(host, "directory"));
    g_autofree char *preamble = cop_shell_preamble(host);
    GString *script = g_string_new(NULL);

    g_string_printf(script, "COP_DIRECTORY=%s\nCOP_SECONDS=%" G_GINT64_FORMAT "\n", directory,
                    cop_host_get_seconds(host));
    append_variable(script, "COP_PREAMBLE", preamble);
    append_variable(script, "COP_SCHEDULER", cop_host_get(host, "scheduler"));
    if (call->remote != NULL) {
        g_autofree char *name = g_strconcat("coppice-", call->remote->id, NULL);
        append_variable(script, "COP_NAME", name);
        append_variable(script, "COP_TOKEN", call->remote->token);
    }
    g_string_append_printf(script, "%s\nsay begin yes\nhush\n%s\nsay end yes\n", COP_AGENT_TEXT,
                           call->command);
    return g_string_free(script, FALSE);
}

static void take_line(Listener *listener, char *line)
{
    char *key = line + strlen(MARK " ");
    char *space = g_str_has_prefix(line, MARK " ") ? strchr(key, ' ') : NULL;
    if (space == NULL)
        return;
    *space = '\0';
    g_autofree char *value = g_utf8_make_valid(space + 1, -1);
    const char *earlier = g_hash_table_lookup(listener->reply, key);
    if (g_str_equal(key, "event")) {
        if (listener->call->on_event != NULL)
            listener->call->on_event(listener->call->data, value);
    } else if (g_str_equal(key, "bytes") && listener->call->on_bytes != NULL) {
        listener->bytes_left = (guint64)MAX(g_ascii_strtoll(value, NULL, 10), 0);
    } else if (g_str_equal(key, "offset") && listener->call->offset != NULL) {
        *listener->call->offset = g_ascii_strtoll(value, NULL, 10);
    } else {
        g_hash_table_insert(listener->reply, g_strdup(key),
                            earlier ? g_strjoin("\n", earlier, value, NULL) : g_strdup(value));
    }
}

static gboolean listen_to(gpointer data, const char *bytes, gsize length, GError **error)
{
    Listener *listener = data;
    for (gsize used = 0; length > 0; bytes += used, length -= used) {
        if (listener->bytes_left > 0) {
            used = MIN(length, listener->bytes_left);
            listener->bytes_left -= used;
            if (!listener->call->on_bytes(listener->call->data, listener->reply, bytes, used,
                                          error))
                return FALSE;
            continue;
        }
        const char *end = memchr(bytes, '\n', length);
        used = end != NULL ? (gsize)(end - bytes) + 1 : length;
        if (listener->line->len < LONGEST_LINE)
            g_string_append_len(listener->line, bytes, (gssize)used - (end != NULL));
        if (end != NULL) {
            take_line(listener, listener->line->str);
            g_string_truncate(listener->line, 0);
        }
    }
    return TRUE;
}

static gssize read_input(gpointer data, char *buffer, gsize size, GError **error)
{
    const CopAgentCall *call = ((Listener *)data)->call;
    return call->read != NULL ? call->read(call->data, buffer, size, error) : 0;
}

/* Leaves out what came before the last mark, such as the chatter of login scripts. */
static char *summarise(const char *complaints)
{
    const char *mark = g_strrstr(complaints, MARK "\n");
    g_autofree char *lines = cop_last_lines(mark != NULL ? mark + strlen(MARK) : complaints, 4);
    g_autoptr(GRegex) place =
        g_regex_new("(bash|main|environment): (eval: )?line \\d+: ", 0, 0, NULL);
    return g_regex_replace_literal(place, lines, -1, 0, "", 0, NULL);
}

static void explain_failure(const CopHost *host, CopReply *reply, const char *complaints,
                            GError **error)
{
    g_autofree char *cause = summarise(complaints);
    const char *failure = g_hash_table_lookup(reply, "fail");
    gboolean began = g_hash_table_contains(reply, "begin");
    g_autofree char *what = cop_last_lines(
        failure != NULL ? failure
        : began         ? "the shell ended early"
                        : "the login ran no command; it needs bash, and login scripts that neither "
                          "read their input nor start another shell",
        4);
    /* Without a verdict, nothing is known about the job. */
    g_set_error(error, failure != NULL ? COP_ERROR : COP_SSH_ERROR,
                failure != NULL ? (int)COP_ERROR_LAUNCH : (int)COP_SSH_ERROR_SET_UP,
                "on %s, %s%s%s", cop_host_get_name(host), what, *cause != '\0' ? ": " : "", cause);
}

CopReply *cop_agent_call(CopSsh *ssh, const CopAgentCall *call, GError **error)
{
    g_autoptr(CopReply) reply = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree char *text = write_script(cop_ssh_get_host(ssh), call), *complaints = NULL;
    Listener listener = {call, reply, line, 0};
    const CopSshScript script = {text, read_input, listen_to, &listener};
    if (!cop_ssh_run(ssh, &script, &complaints, error))
        return NULL;
    if (g_hash_table_contains(reply, "end"))
        return g_steal_pointer(&reply);
    explain_failure(cop_ssh_get_host(ssh), reply, complaints, error);
    return NULL;
}

CopReply *cop_agent_ask(CopSsh *ssh, const CopRemoteJob *remote, const char *command,
                        GError **error)
{
    return cop_agent_call(ssh, &(CopAgentCall){.remote = remote, .command = command}, error);
}

const char *cop_reply_get(CopReply *reply, const char *key)
{
    const char *value = g_hash_table_lookup(reply, key);
    return value != NULL ? value : "";
}

static gboolean check_one_version(const CopHost *host, const char *name, const char *text,
                                  GError **error)
{
    g_autoptr(GRegex) regex = g_regex_new("^coppice\\S* (\\d[^\\s,]*)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return cop_fail(error, COP_ERROR_LAUNCH, "on %s, the program given as %s is something else",
                        cop_host_get_name(host), name);
    g_autofree char *version = g_match_info_fetch(match, 1);
    return g_str_equal(version, cop_version()) ||
           cop_fail(error, COP_ERROR_LAUNCH,
                    "on %s, %s is version %s, but this one is %s; they must be the same",
                    cop_host_get_name(host), name, version, cop_version());
}

static CopReply *ask_version(CopSsh *ssh, const char *name, GError **error)
{
    const CopHost *host = cop_ssh_get_host(ssh);
    g_autofree char *program = cop_shell_program(host, name);
    g_autofree char *command = g_strconcat("do_version ", program, NULL);
    g_autoptr(CopReply) reply = cop_agent_ask(ssh, NULL, command, error);
    return reply != NULL && check_one_version(host, name, cop_reply_get(reply, "version"), error)
               ? g_steal_pointer(&reply)
               : NULL;
}

CopReply *cop_agent_check_version(CopSsh *ssh, GError **error)
{
    g_autoptr(CopReply) reply = ask_version(ssh, "coppice", error);
    return reply != NULL ? ask_version(ssh, "coppice-worker", error) : NULL;
}

gboolean cop_reply_has_mpi(CopReply *reply)
{
    return strstr(cop_reply_get(reply, "version"), "no MPI") == NULL;
}

/* A release that lacks "built" tells only by the words of its reason. */
static gboolean is_without_cuda(JsonObject *backend)
{
    JsonNode *built = json_object_get_member(backend, "built");
    if (built != NULL && json_node_get_value_type(built) == G_TYPE_BOOLEAN)
        return !json_node_get_boolean(built);
    return strstr(cop_json_get_text(backend, "detail", ""), "built without CUDA") != NULL;
}

/* What cannot be understood refuses nothing: the job itself will say what is wrong. */
static gboolean lists_no_cuda(const char *text)
{
    g_autoptr(JsonObject) summary = cop_json_parse_object(text);
    JsonNode *list = summary != NULL ? json_object_get_member(summary, "backends") : NULL;
    JsonArray *backends = list && JSON_NODE_HOLDS_ARRAY(list) ? json_node_get_array(list) : NULL;
    for (guint i = 0; backends != NULL && i < json_array_get_length(backends); i++) {
        JsonNode *entry = json_array_get_element(backends, i);
        if (JSON_NODE_HOLDS_OBJECT(entry) &&
            g_str_equal(cop_json_get_text(json_node_get_object(entry), "name", ""), "cuda"))
            return is_without_cuda(json_node_get_object(entry));
    }
    return FALSE;
}

gboolean cop_agent_check_cuda(CopSsh *ssh, GError **error)
{
    const CopHost *host = cop_ssh_get_host(ssh);
    g_autofree char *program = cop_shell_program(host, "coppice");
    g_autofree char *command = g_strconcat("do_backends ", program, NULL);
    g_autoptr(CopReply) reply = cop_agent_ask(ssh, NULL, command, error);
    return reply != NULL &&
           (!lists_no_cuda(cop_reply_get(reply, "output")) ||
            cop_fail(error, COP_ERROR_UNAVAILABLE,
                     "on %s, Coppice was built without CUDA, so a job there cannot use GPUs",
                     cop_host_get_name(host)));
}
