#include "ui/tui/widgets/field.h"

#include "core/operation.h"
#include "ui/tui/dialogs/dialogs.h"

static const CopJob *get_job(const TuiForm *form)
{
    return cop_draft_get_values(form->draft);
}

static const char *get_unset_title(const CopParam *param)
{
    return param->unset_title ? param->unset_title : "None";
}

void tui_field_draw_choice(TuiRect place, TuiStyle style, const char *text, gboolean is_cursor)
{
    tui_write(&place, style, text);
    if (is_cursor) {
        tui_write(&place, TUI_PLAIN, " ");
        tui_write_button(&place, TUI_ACCENT, "‹", TUI_KEY_LEFT);
        tui_write_button(&place, TUI_ACCENT, "›", TUI_KEY_RIGHT);
    }
}

void tui_field_draw(TuiForm *form, const CopParam *param, TuiRect place, gboolean is_cursor)
{
    const char *value = cop_job_get(get_job(form), param->name);
    TuiStyle style = {.dim = !value, .bold = g_strcmp0(value, param->fallback) != 0};
    const char *text = value ? value : get_unset_title(param);
    if (param->type == COP_PARAM_FLAG) {
        gboolean is_on = cop_job_get_flag(get_job(form), param->name);
        tui_write(&place, is_on ? TUI_BOLD : TUI_DIM, is_on ? "[x] On" : "[ ] Off");
    } else if (param->type == COP_PARAM_CHOICE) {
        tui_field_draw_choice(place, style, text, is_cursor);
    } else if (param->type == COP_PARAM_PATH && value) {
        g_auto(GStrv) paths = g_strsplit(value, "\n", param->repeats ? -1 : 1);
        for (char **path = paths; *path; path++) {
            g_autofree char *name = g_path_get_basename(*path);
            tui_printf(&place, style, "%s%s", path > paths ? ", " : "", name);
        }
    } else {
        tui_write(&place, style, text);
    }
}

/* A choice without a default has one more item, first, for leaving it unset. */
static void set_choice(TuiForm *form, const CopParam *param, int item)
{
    int index = item - !param->fallback;
    cop_draft_set(form->draft, param->name, index >= 0 ? param->choices[index] : NULL, NULL);
}

static int get_choice(const TuiForm *form, const CopParam *param)
{
    return cop_job_get_choice(get_job(form), param->name) + !param->fallback;
}

static void on_chosen(TuiApp *app, guint item, gpointer form)
{
    set_choice(form, ((TuiForm *)form)->edited, (int)item);
}

static void offer_choices(TuiForm *form, const CopParam *param)
{
    TuiPane *menu = tui_menu_open(form->pane.app, param->title, on_chosen, form, NULL);
    if (!param->fallback)
        tui_menu_add(menu, get_unset_title(param), NULL, TRUE);
    for (const char *const *choice = param->choices; *choice; choice++)
        tui_menu_add(menu, *choice, NULL,
                     g_strcmp0(*choice, cop_job_get(get_job(form), param->name)) == 0);
}

static gboolean accept_text(TuiApp *app, const char *text, gpointer data, GError **error)
{
    TuiForm *form = data;
    return cop_draft_set(form->draft, form->edited->name, *text ? text : NULL, error);
}

static void on_picked(TuiApp *app, const char *path, const CopSample *sample, gpointer form)
{
    g_autoptr(GError) error = NULL;
    const CopParam *param = ((TuiForm *)form)->edited;
    const char *earlier = param->repeats ? cop_job_get(get_job(form), param->name) : NULL;
    g_autofree char *paths = earlier ? g_strjoin("\n", earlier, path, NULL) : g_strdup(path);
    if (!accept_text(app, paths, form, &error))
        tui_app_say(app, TUI_PROBLEM, "%s", error->message);
}

TuiPane *tui_field_edit(TuiForm *form, const CopParam *param)
{
    form->edited = param;
    if (param->type == COP_PARAM_FLAG)
        tui_field_step(form, param, 1);
    else if (param->type == COP_PARAM_CHOICE)
        offer_choices(form, param);
    else if (param->type == COP_PARAM_PATH)
        tui_pick_file(form->pane.app, param->title, FALSE, on_picked, form);
    else
        return tui_prompt(
            form->pane.app,
            &(TuiPrompt){.title = param->title,
                         .text = cop_job_get(get_job(form), param->name),
                         .placeholder = param->fallback ? param->fallback : get_unset_title(param),
                         .place = &form->field,
                         .accept = accept_text,
                         .job = get_job(form),
                         .data = form});
    return NULL;
}

/* Below its range, a number without a default is unset. */
static void step_number(TuiForm *form, const CopParam *param, int step)
{
    gboolean has_value = cop_job_get(get_job(form), param->name) != NULL;
    gint64 value = has_value ? cop_job_get_int(get_job(form), param->name) : 0;
    double next = has_value ? (double)value + step : step * MAX(param->minimum, 1);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (next < param->minimum && !param->fallback)
        cop_draft_set(form->draft, param->name, NULL, NULL);
    else
        cop_draft_set(form->draft, param->name, g_ascii_formatd(text, sizeof text, "%.0f", next),
                      NULL);
}

void tui_field_step(TuiForm *form, const CopParam *param, int step)
{
    if (param->type == COP_PARAM_FLAG) {
        gboolean is_on = cop_job_get_flag(get_job(form), param->name);
        const char *off = param->fallback ? "false" : NULL;
        cop_draft_set(form->draft, param->name, is_on ? off : "true", NULL);
    } else if (param->type == COP_PARAM_CHOICE) {
        int count = (int)g_strv_length((char **)param->choices) + !param->fallback;
        set_choice(form, param, (get_choice(form, param) + step + count) % count);
    } else if (param->type == COP_PARAM_INT) {
        step_number(form, param, step);
    }
}

static void set_operation(TuiApp *app, guint item, gpointer unused)
{
    g_autofree const CopOperation **operations = cop_session_list_operations();
    cop_session_set_operation(tui_app_get_session(app), operations[item]->name);
}

void tui_operation_edit(TuiForm *form)
{
    g_autofree const CopOperation **operations = cop_session_list_operations();
    TuiPane *menu = tui_menu_open(form->pane.app, "Operation", set_operation, NULL, NULL);
    for (const CopOperation **operation = operations; *operation; operation++)
        tui_menu_add(menu, (*operation)->title, (*operation)->help,
                     *operation == cop_job_get_operation(get_job(form)));
}

void tui_operation_step(TuiForm *form, int step)
{
    g_autofree const CopOperation **operations = cop_session_list_operations();
    int count = 0, present = 0;
    for (; operations[count]; count++)
        if (operations[count] == cop_job_get_operation(get_job(form)))
            present = count;
    if (count > 0)
        set_operation(form->pane.app, (present + step + count) % count, NULL);
}
