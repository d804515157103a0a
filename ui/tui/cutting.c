#include "ui/tui/cutting.h"

#include "app/session/describe.h"
#include "core/result.h"
#include "ui/tui/dialogs/dialogs.h"

typedef struct {
    TuiPane *screen;
    CopAxis axis;
} Target;

static const CopDendrogram *get_dendrogram(TuiPane *screen, CopAxis axis)
{
    return tui_picture_get(screen, (TuiRect){0})->axes[axis].dendrogram;
}

void tui_cut_into(TuiPane *screen, CopAxis axis, gint64 k)
{
    k = CLAMP(k, 1, get_dendrogram(screen, axis)->leaves);
    if (k != tui_picture_get_cut(screen, axis)->count)
        cop_session_cut(tui_app_get_session(screen->app), axis, k);
}

void tui_cut_step(TuiPane *screen, CopAxis axis, int step)
{
    tui_cut_into(screen, axis, tui_picture_get_cut(screen, axis)->count + step);
}

static gboolean accept_count(TuiApp *app, const char *text, gpointer data, GError **error)
{
    const Target *target = data;
    gint64 leaves = get_dendrogram(target->screen, target->axis)->leaves, k;
    g_autofree char *most = cop_describe_count(leaves);
    gint64 fewest =
        cop_result_count_parts(cop_entry_get_result(target->screen->entry), target->axis);
    if (!g_ascii_string_to_signed(text, 10, MIN(fewest, leaves), leaves, &k, NULL))
        return cop_fail(error, COP_ERROR_USAGE,
                        "give a whole number from %" G_GINT64_FORMAT " to %s", fewest, most);
    tui_cut_into(target->screen, target->axis, k);
    return TRUE;
}

static gboolean accept_height(TuiApp *app, const char *text, gpointer data, GError **error)
{
    const Target *target = data;
    char *end;
    double height = g_ascii_strtod(text, &end);
    if (end == text || *end || !(height >= 0))
        return cop_fail(error, COP_ERROR_USAGE, "give a number that is not negative");
    tui_cut_into(
        target->screen, target->axis,
        cop_dendrogram_count_clusters(get_dendrogram(target->screen, target->axis), height));
    return TRUE;
}

static void ask(TuiPane *screen, CopAxis axis, TuiPrompt prompt)
{
    prompt.data = g_memdup2(&(Target){screen, axis}, sizeof(Target));
    prompt.free_data = g_free;
    tui_prompt(screen->app, &prompt);
}

void tui_cut_ask_count(TuiPane *screen, CopAxis axis)
{
    ask(screen, axis, (TuiPrompt){.title = "Number of clusters", .accept = accept_count});
}

void tui_cut_ask_height(TuiPane *screen, CopAxis axis)
{
    ask(screen, axis, (TuiPrompt){.title = "Cut at height", .accept = accept_height});
}
