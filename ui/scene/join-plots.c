#include "ui/scene/join-plots.h"

#include "app/session/describe.h"
#include "app/session/eps-choice.h"
#include "app/session/trials.h"

#define GAP 24
#define FIRST_SHARE 0.58
#define HEADING_HEIGHT 24
#define MOST_LINE_HEIGHT 26
#define NAME_WIDTH 156
#define VALUE_WIDTH 92
#define INDENT 10

void cop_chart_pair_draw(CopChart *const charts[2], const char *excuse, CopDisplayList *list,
                         CopRect room, CopPlotFrame frames[2])
{
    CopRect first = room, second = room;
    gboolean is_shared = charts[1] || excuse;
    if (is_shared && room.width > 1.1 * room.height) {
        first.width = round(FIRST_SHARE * room.width);
        second.x += first.width + GAP;
        second.width -= first.width + GAP;
    } else if (is_shared) {
        first.height = round(FIRST_SHARE * room.height);
        second.y += first.height + GAP / 2.0;
        second.height -= first.height + GAP / 2.0;
    }
    frames[0] = cop_chart_draw(charts[0], list, first, NULL);
    frames[1] = charts[1] ? cop_chart_draw(charts[1], list, second, NULL) : (CopPlotFrame){0};
    if (!charts[1] && excuse)
        cop_draw_heading(list, NULL, excuse, (CopPoint){second.x, second.y}, second.width);
}

void cop_curve_handle_draw(const CopResult *result, double eps, const CopPlotFrame *frame,
                           CopDisplayList *list)
{
    CopEpsCurve curve = cop_eps_curve_of(result);
    CopPoint at = {cop_plot_frame_to_point(frame, COP_CHART_X, eps),
                   cop_plot_frame_to_point(frame, COP_CHART_Y, cop_eps_curve_read(&curve, eps))};
    if (cop_rect_holds(frame->area, at))
        cop_display_list_add_disc(list, (CopDisc){at, list->theme.background},
                                  (CopDiscStyle){6, 1, {list->theme.text, 2, FALSE}});
}

static void add_text(CopDisplayList *list, const char *text, CopRect line, CopFont font,
                     CopColour colour)
{
    cop_display_list_add_text(
        list, text, (CopPoint){line.x, line.y + line.height / 2},
        (CopTextStyle){.font = font, .colour = colour, .max_width = MAX(line.width, 1)});
}

/* A bar that fills `share` of its line, with a text after it. */
static void draw_bar(CopDisplayList *list, CopRect line, double share, CopColour colour,
                     const char *text)
{
    double length = MAX(share * (line.width - VALUE_WIDTH), 1);
    cop_display_list_add_box(
        list, (CopRect){line.x, line.y + 0.18 * line.height, length, 0.64 * line.height}, 0,
        colour);
    add_text(list, text, (CopRect){line.x + length + 6, line.y, VALUE_WIDTH - 6, line.height},
             COP_TICK_FONT, list->theme.text);
}

static CopRect get_column(CopRect line, int index)
{
    double width = MAX((line.width - NAME_WIDTH) / 2, VALUE_WIDTH + INDENT);
    return (CopRect){line.x + NAME_WIDTH + index * width, line.y, width, line.height};
}

static void draw_trial(const CopTrial *trial, const CopTrial *most, CopDisplayList *list,
                       CopRect line)
{
    static const char *const states[] = {[COP_TRIAL_WAITING] = "–",
                                         [COP_TRIAL_RUNNING] = "running…",
                                         [COP_TRIAL_GAVE_UP] = "given up after ",
                                         [COP_TRIAL_FAILED] = "cannot run here"};
    g_autofree char *time = cop_describe_seconds(trial->seconds);
    g_autofree char *candidates = cop_describe_count(trial->candidates);
    add_text(list, trial->title,
             (CopRect){line.x + INDENT, line.y, NAME_WIDTH - INDENT, line.height}, COP_AXIS_FONT,
             list->theme.text);
    if (trial->state != COP_TRIAL_DONE) {
        g_autofree char *text =
            g_strconcat(states[trial->state], trial->state == COP_TRIAL_GAVE_UP ? time : "", NULL);
        add_text(list, text, get_column(line, 0), COP_TICK_FONT, list->theme.dim_text);
        return;
    }
    draw_bar(list, get_column(line, 0), trial->seconds / most->seconds, list->theme.accent, time);
    draw_bar(list, get_column(line, 1), (double)trial->candidates / (double)most->candidates,
             list->theme.dim_text, candidates);
}

void cop_trials_draw(const GArray *trials, const CopResult *result, CopDisplayList *list)
{
    const CopTrial *all = (const CopTrial *)trials->data;
    CopTrial most = {.seconds = G_MINDOUBLE, .candidates = 1};
    guint lines = trials->len;
    for (guint i = 0; i < trials->len; i++) {
        lines += i == 0 || all[i].group != all[i - 1].group;
        most.seconds = fmax(most.seconds, all[i].state == COP_TRIAL_DONE ? all[i].seconds : 0);
        most.candidates = MAX(most.candidates, all[i].candidates);
    }
    CopRect room = cop_display_list_get_room(list);
    g_autofree char *note = cop_trials_describe(trials, result);
    cop_draw_heading(list, "One join in several ways", note, (CopPoint){room.x, room.y},
                     room.width);
    CopRect line = {room.x, room.y + HEADING_HEIGHT, room.width,
                    fmin((room.height - HEADING_HEIGHT) / lines, MOST_LINE_HEIGHT)};
    const CopFont bold = {COP_AXIS_FONT.size, TRUE};
    add_text(list, "Time", get_column(line, 0), bold, list->theme.text);
    add_text(list, "Candidates examined", get_column(line, 1), bold, list->theme.text);
    for (guint i = 0; i < trials->len; i++) {
        if (i == 0 || all[i].group != all[i - 1].group) {
            add_text(list, all[i].group, line, bold, list->theme.text);
            line.y += line.height;
        }
        draw_trial(&all[i], &most, list, line);
        line.y += line.height;
    }
}

gboolean cop_result_has_dimension(const CopResult *result)
{
    g_autofree char *advice = cop_describe_join_advice(result);
    return advice != NULL;
}

void cop_dimension_draw(const CopResult *result, CopDisplayList *list)
{
    JsonObject *summary = cop_result_get_summary(result);
    const struct {
        const char *title;
        double value;
    } bars[] = {
        {"Columns", (double)cop_matrix_get_columns(cop_result_get_matrix(result))},
        {"Local dimension, mean",
         json_object_get_double_member_with_default(summary, "mean_dimension", 0)},
        {"Dimensions to index, k",
         json_object_get_double_member_with_default(summary, "indexed_dimensions", 0)},
    };
    gint64 dimension = json_object_get_int_member_with_default(summary, "intrinsic_dimension", 0);
    g_autofree char *answer =
        g_strdup_printf("The rows lie in about %" G_GINT64_FORMAT " dimension%s", dimension,
                        dimension == 1 ? "" : "s");
    g_autofree char *advice = cop_describe_join_advice(result);
    CopRect line = cop_display_list_get_room(list);
    line.height = MOST_LINE_HEIGHT;
    add_text(list, answer, line, (CopFont){18, TRUE}, list->theme.text);
    line.y += line.height;
    add_text(list, advice, line, (CopFont){13, FALSE}, list->theme.text);
    line.y += GAP / 2.0;
    for (gsize i = 0; i < G_N_ELEMENTS(bars); i++) {
        g_autofree char *value = cop_describe_real(bars[i].value);
        line.y += line.height;
        add_text(list, bars[i].title, line, COP_AXIS_FONT, list->theme.text);
        draw_bar(list, (CopRect){line.x + NAME_WIDTH, line.y, line.width - NAME_WIDTH, line.height},
                 fmin(bars[i].value / bars[0].value, 1),
                 i == 1 ? list->theme.accent : list->theme.dim_text, value);
    }
}
