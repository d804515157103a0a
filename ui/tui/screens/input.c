/* The form for how the file is read, over a preview of what it would give. */
#include "ui/tui/screens/screens.h"

#include "app/session/describe.h"
#include "core/preview.h"
#include "ui/tui/widgets/form.h"
#include "ui/tui/work.h"

#define PREVIEW_ROWS 12
#define COLUMN_WIDTH 11
#define HEIGHT_FOR_FORM 12

typedef struct {
    TuiForm form;
    TuiWork work;
    CopPreview *preview; /* the newest, which stays while the next is made */
} Input;

static gpointer build_preview(gpointer job, GCancellable *cancellable, GError **error)
{
    return cop_input_preview(job, PREVIEW_ROWS, cancellable, error);
}

static void keep_preview(TuiPane *pane)
{
    Input *self = (Input *)pane;
    g_clear_pointer(&self->preview, cop_preview_free);
    self->preview = g_steal_pointer(&self->work.value);
}

static void start_preview(Input *self)
{
    static const TuiWorkClass class = {build_preview, (GDestroyNotify)cop_job_free,
                                       (GDestroyNotify)cop_preview_free, keep_preview};
    tui_work_start(&self->work, &class, &self->form.pane, cop_draft_dup_job(self->form.draft));
}

static void draw_preview(const CopPreview *preview, TuiRect area)
{
    static const char *const roles[] = {"value", "names", "annotation", "ignored"};
    for (gint64 column = 0; column < preview->n_columns && area.width > 3; column++) {
        TuiRect cells = tui_take_left(&area, COLUMN_WIDTH), line = tui_take_top(&cells, 1);
        CopRole role = preview->columns[column].role;
        tui_take_left(&area, 1);
        tui_write(&line, role == COP_ROLE_VALUE ? TUI_DIM : TUI_ACCENT, roles[role]);
        line = tui_take_top(&cells, 1);
        tui_write(&line, TUI_BOLD, preview->columns[column].heading);
        for (gint64 row = 0; row < preview->n_rows; row++) {
            line = tui_take_top(&cells, 1);
            tui_write(&line, (TuiStyle){.dim = role == COP_ROLE_IGNORED},
                      preview->cells[row * preview->n_columns + column]);
        }
    }
}

static gboolean is_offered(const Input *self, const CopParam *param)
{
    return !g_str_equal(param->name, "file") &&
           (!self->preview || cop_preview_takes(self->preview, param->name) ||
            cop_job_is_set(cop_draft_get_values(self->form.draft), param->name));
}

static gboolean draw(TuiPane *pane, TuiRect area)
{
    Input *self = (Input *)pane;
    const CopJob *job = cop_draft_get_values(self->form.draft);
    area = tui_draw_box(area, "How the file is read");
    int lines = MIN(area.height - HEIGHT_FOR_FORM, PREVIEW_ROWS + 3);
    if (lines >= 4) {
        TuiRect place = tui_take_top(&area, lines);
        tui_fill(tui_take_bottom(&place, 1), TUI_DIM, "─");
        if (self->preview)
            draw_preview(self->preview, place);
    }
    tui_form_begin(&self->form, self->form.draft);
    for (const CopParam *param = cop_job_get_params(job, COP_SECTION_INPUT); param->name; param++)
        if (is_offered(self, param))
            tui_form_add_param(&self->form, param, FALSE);

    const GError *problem = self->preview ? self->preview->problem : self->work.error;
    g_autofree char *note = problem ? cop_describe_message(problem->message, job) : NULL;
    if (!note && self->preview && self->preview->title)
        note = g_strdup_printf("It is read as %s.", self->preview->title);
    tui_form_draw(&self->form, area, "Read again (r)", 'r', note ? note : "", problem != NULL);
    return TRUE;
}

static void read_again(TuiPane *pane, int unused)
{
    tui_app_close_dialog(pane);
    cop_session_read_again(tui_app_get_session(pane->app));
    tui_app_show(pane->app, &tui_data_screen);
}

static void clear(TuiPane *pane)
{
    Input *self = (Input *)pane;
    g_signal_handlers_disconnect_by_data(self->form.draft, self);
    tui_work_clear(&self->work);
    g_clear_pointer(&self->preview, cop_preview_free);
    tui_form_clear(pane);
}

static const TuiBinding bindings[] = {
    {{'r'}, "r", "read again", .act = read_again},
    {{TUI_KEY_ESCAPE}, "Esc", "back"},
    TUI_FORM_BINDINGS,
    {{0}},
};

static const TuiPaneClass input_class = {.size = sizeof(Input),
                                         .bindings = bindings,
                                         .draw = draw,
                                         .handle = tui_form_handle,
                                         .clear = clear};

void tui_edit_input(TuiPane *screen, int unused)
{
    Input *self = (Input *)tui_app_open_dialog(screen->app, &input_class);
    self->form.draft = cop_session_get_input_draft(tui_app_get_session(screen->app));
    g_signal_connect_swapped(self->form.draft, "changed", G_CALLBACK(start_preview), self);
    start_preview(self);
}
