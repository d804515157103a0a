/* A perceptron's accuracy, confusion matrix and loss. */
#include "ui/tui/screens/screens.h"

#include "app/session/describe.h"
#include "app/session/learning.h"
#include "ui/tui/widgets/chart.h"
#include "ui/tui/widgets/counts.h"
#include <math.h>

#define LEAST_CHART_HEIGHT 9

typedef struct {
    TuiPane pane;
    gint64 first[2]; /* the first row and column that show, by CopAxis */
    gboolean shows_only_loss;
} Screen;

static void draw_confusion(Screen *self, const CopResult *result, TuiRect area)
{
    gint64 classes = 0;
    const gint64 *counts = cop_result_get_confusion(result, &classes);
    g_auto(GStrv) names = cop_result_dup_classes(result);
    g_autofree char *note = cop_describe_confusion(result);
    TuiRect line = tui_take_top(&area, 1);
    tui_write(&line, TUI_BOLD, "Confusion  ");
    tui_printf(&line, TUI_DIM, "%s; true classes down, predicted across", note);
    tui_counts_draw(&(TuiCounts){{classes, classes}, {names, names}, counts, TRUE, NULL},
                    self->first, area);
}

static void draw_scores(const CopResult *result, TuiRect line)
{
    const int width = line.width;
    for (const CopScore *score = cop_scores(); score->key; score++) {
        const double accuracy = cop_result_get_accuracy(result, score->key);
        g_autofree char *share = cop_describe_share(accuracy);
        if (isnan(accuracy))
            continue;
        tui_write(&line, TUI_BOLD, share);
        tui_printf(&line, TUI_DIM, " %s   ", score->meaning);
    }
    g_autofree char *answer = cop_describe_learning(result);
    if (line.width == width)
        tui_write(&line, TUI_BOLD, answer);
}

static gboolean draw(TuiPane *pane, TuiRect area)
{
    Screen *self = (Screen *)pane;
    const CopResult *result = cop_entry_get_result(pane->entry);
    g_autoptr(CopChart) chart = cop_chart_losses(result);
    area = tui_rect_inset(area, 1, 0);
    tui_take_top(&area, area.height > 20);
    draw_scores(result, tui_take_top(&area, 2));
    gint64 classes = 0;
    if (cop_result_get_confusion(result, &classes) && !self->shows_only_loss)
        draw_confusion(self, result, tui_take_top(&area, (int)classes + 3));
    if (chart && area.height >= LEAST_CHART_HEIGHT)
        tui_chart_draw(chart, area, NULL, &(TuiPlot){0});
    return TRUE;
}

static void toggle_loss(TuiPane *pane, int unused)
{
    ((Screen *)pane)->shows_only_loss ^= TRUE;
}

static gboolean has_loss(TuiPane *pane)
{
    return cop_result_get_losses(cop_entry_get_result(pane->entry), &(gint64){0}) != NULL;
}

static void scroll_down(TuiPane *pane, int step)
{
    ((Screen *)pane)->first[COP_AXIS_ROWS] += step;
}

static void scroll_across(TuiPane *pane, int step)
{
    ((Screen *)pane)->first[COP_AXIS_COLUMNS] += step;
}

static gboolean applies(CopEntry *entry)
{
    return cop_result_is_of_learning(cop_entry_get_result(entry));
}

static const TuiBinding bindings[] = {
    {{TUI_KEY_DOWN, 'j'}, "↑↓←→", "scroll", "Scroll a large confusion matrix", scroll_down, 1},
    {{TUI_KEY_UP, 'k'}, .act = scroll_down, -1},
    {{TUI_KEY_RIGHT, 'l'}, .act = scroll_across, 1},
    {{TUI_KEY_LEFT, 'h'}, .act = scroll_across, -1},
    {{' '},
     "Space",
     "loss",
     "Show the loss alone, or the matrix again",
     toggle_loss,
     .is_offered = has_loss},
    {{0}},
};

const TuiPaneClass tui_learning_screen = {
    .title = "Learning",
    .size = sizeof(Screen),
    .bindings = bindings,
    .draw = draw,
    .applies = applies,
    .shows_answer = TRUE,
};
