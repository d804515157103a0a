/* The form for how the file is read, over a preview of what it would give. */
#include "ui/tui/screens/screens.h"

#include "app/session/describe.h"
#include "app/session/import.h"
#include "ui/tui/widgets/form.h"

#define PREVIEW_ROWS 12
#define COLUMN_WIDTH 11
#define HEIGHT_FOR_FORM 11

typedef struct {
    TuiForm form;
    CopImport *import;
} Input;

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

static gboolean is_offered(const CopPreview *preview, const CopJob *job, const CopParam *param)
{
    return !g_str_equal(param->name, "file") &&
           (!preview || cop_preview_takes(preview, param->name) ||
            cop_job_is_set(job, param->name));
}

static gboolean draw(TuiPane *pane, TuiRect area)
{
    Input *self = (Input *)pane;
    const CopPreview *preview = cop_import_get_preview(self->import);
    const GError *problem = cop_import_get_problem(self->import);
    const CopJob *job = cop_draft_get_values(cop_import_get_draft(self->import));
    area = tui_draw_box(area, "How the file is read");
    if (!preview && !problem) {
        tui_write_centred(area, TUI_DIM, "Looking at the file…");
        return FALSE;
    }
    int lines = MIN(area.height - HEIGHT_FOR_FORM, PREVIEW_ROWS + 3);
    if (preview && preview->n_rows > 0 && lines >= 4) {
        TuiRect place = tui_take_top(&area, lines);
        tui_fill(tui_take_bottom(&place, 1), TUI_DIM, "─");
        draw_preview(preview, place);
    }
    tui_form_begin(&self->form, cop_import_get_draft(self->import));
    for (const CopParam *param = cop_job_get_params(job, COP_SECTION_INPUT); param->name; param++)
        if (is_offered(preview, job, param))
            tui_form_add_param(&self->form, param, FALSE);
    g_autofree char *note =
        problem ? cop_describe_message(problem->message, job) : cop_import_describe(self->import);
    tui_form_draw(&self->form, area, "Read again (r)", 'r', note, problem != NULL);
    return TRUE;
}

static void read_again(TuiPane *pane, int unused)
{
    CopSession *session = tui_app_get_session(pane->app);
    cop_draft_load(cop_session_get_input_draft(session), COP_SECTION_INPUT,
                   cop_draft_get_values(((TuiForm *)pane)->draft));
    cop_session_read_again(session);
    tui_app_close_dialog(pane);
}

static void clear(TuiPane *pane)
{
    Input *self = (Input *)pane;
    g_signal_handlers_disconnect_by_data(self->import, pane->app);
    cop_import_cancel(self->import);
    g_object_unref(self->import);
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
    CopDraft *input = cop_session_get_input_draft(tui_app_get_session(screen->app));
    self->import = cop_import_new(cop_draft_get_values(input), PREVIEW_ROWS);
    g_signal_connect_swapped(self->import, "changed", G_CALLBACK(tui_app_redraw), screen->app);
}
