#include "ui/tui/search.h"

#include "app/session/describe.h"
#include "app/session/search.h"
#include "ui/tui/dialogs/dialogs.h"
#include "ui/tui/work.h"

/* One for each entry, never shown. */
typedef struct {
    TuiPane pane;
    TuiWork work;
    TuiPane *screen;
    char *query;
    gboolean is_accepted;
} Search;

typedef struct {
    CopMatrix *matrix;
    char *query;
} Request;

static gpointer build(gpointer data, GCancellable *cancellable, GError **error)
{
    const Request *request = data;
    return cop_search(request->matrix, request->query, cancellable);
}

static void free_request(gpointer data)
{
    Request *request = data;
    cop_matrix_unref(request->matrix);
    g_free(request->query);
    g_free(request);
}

static void report(Search *self, const CopSearch *found)
{
    g_autofree char *description = cop_search_describe(found);
    g_autoptr(GString) text = g_string_new(description);
    for (guint i = 0; i < found->missing->len; i++)
        g_string_append_printf(text, "%s%s", i == 0 ? ": " : ", ",
                               (const char *)found->missing->pdata[i]);
    tui_app_say(self->pane.app, TUI_WARNING, "%s", text->str);
}

static void on_found(TuiPane *pane)
{
    Search *self = (Search *)pane;
    const CopSearch *found = self->work.value;
    if (!found || !self->is_accepted)
        return;
    cop_selection_set_both(cop_selection_of(pane->entry), found->found[COP_AXIS_ROWS],
                           found->found[COP_AXIS_COLUMNS]);
    if (tui_search_has_matches(self->screen))
        self->screen->class->find(self->screen, 0);
    if (found->missing->len > 0)
        report(self, found);
}

static const TuiWorkClass search_work = {build, free_request, (GDestroyNotify)cop_search_free,
                                         on_found};

static void on_typed(const char *query, gpointer data)
{
    Search *self = data;
    g_free(self->query);
    self->query = g_strdup(query);
    Request request = {
        cop_matrix_ref(cop_result_get_matrix(cop_entry_get_result(self->pane.entry))),
        g_utf8_make_valid(query, -1)};
    tui_work_start(&self->work, &search_work, &self->pane, g_memdup2(&request, sizeof request));
}

static char *describe_so_far(gpointer data)
{
    const Search *self = data;
    return self->work.value && *self->query ? cop_search_describe(self->work.value) : NULL;
}

static gboolean accept(TuiApp *app, const char *query, gpointer data, GError **error)
{
    Search *self = data;
    self->is_accepted = TRUE;
    on_found(&self->pane);
    return TRUE;
}

static void clear(TuiPane *pane)
{
    tui_work_clear(&((Search *)pane)->work);
    g_free(((Search *)pane)->query);
}

static const TuiPaneClass search_class = {.size = sizeof(Search), .clear = clear};

void tui_search_start(TuiPane *screen)
{
    Search *self = (Search *)tui_app_get_pane(screen->app, &search_class, screen->entry);
    self->screen = screen;
    self->is_accepted = FALSE;
    tui_prompt(screen->app, &(TuiPrompt){.title = "Find",
                                         .text = self->query,
                                         .placeholder = "a name, a pattern with *, or a list",
                                         .accept = accept,
                                         .on_typed = on_typed,
                                         .describe = describe_so_far,
                                         .data = self});
}

const CopIndexSet *tui_search_get_matches(TuiPane *screen, CopAxis axis)
{
    return cop_selection_get(cop_selection_of(screen->entry), axis);
}

gboolean tui_search_has_matches(TuiPane *screen)
{
    return cop_index_set_count(tui_search_get_matches(screen, COP_AXIS_ROWS)) > 0 ||
           cop_index_set_count(tui_search_get_matches(screen, COP_AXIS_COLUMNS)) > 0;
}

static gboolean matches_at(const CopIndexSet *matches, const gint64 *order, gint64 position)
{
    return cop_index_set_contains(matches, order ? order[position] : position);
}

gint64 tui_search_step(TuiPane *screen, CopAxis axis, const gint64 *order, gint64 from,
                       int direction)
{
    const CopIndexSet *matches = tui_search_get_matches(screen, axis);
    if (cop_index_set_count(matches) == 0)
        return -1;
    gint64 length = matches->length, position = (from + direction + length) % length, rank = 0;
    while (!matches_at(matches, order, position))
        position = (position + (direction < 0 ? length - 1 : 1)) % length;
    for (gint64 earlier = 0; earlier <= position; earlier++)
        rank += matches_at(matches, order, earlier);

    g_autofree char *number = cop_describe_count(rank);
    g_autofree char *count = cop_describe_count(matches->count);
    const char *name =
        cop_matrix_get_name(cop_result_get_matrix(cop_entry_get_result(screen->entry)), axis,
                            order ? order[position] : position);
    tui_app_say(screen->app, TUI_PLAIN, "Match %s of %s in the %s%s%s", number, count,
                axis == COP_AXIS_ROWS ? "rows" : "columns", name ? ": " : "", name ? name : "");
    return position;
}
