/* The form for the next run. */
#include "ui/tui/screens/screens.h"

#include "core/operation.h"
#include "ui/tui/remote/remote.h"
#include "ui/tui/widgets/form.h"

#define WIDEST 100

static const struct {
    CopSection section;
    const char *title; /* NULL to follow on from the operation */
    gboolean is_folded;
} sections[] = {
    {COP_SECTION_OPERATION, NULL, FALSE},
    {COP_SECTION_PREPARE, "Preparation", FALSE},
    {COP_SECTION_RUN, "Where it runs", TRUE},
};

static gboolean draw(TuiPane *pane, TuiRect area)
{
    TuiForm *form = (TuiForm *)pane;
    CopSession *session = tui_app_get_session(pane->app);
    tui_form_begin(form, cop_session_get_run_draft(session));
    tui_form_add_operation(form);
    for (gsize i = 0; i < G_N_ELEMENTS(sections); i++) {
        const CopJob *job = cop_draft_get_values(form->draft);
        const CopParam *param = cop_job_get_params(job, sections[i].section);
        if (!cop_operation_takes(cop_job_get_operation(job), sections[i].section))
            continue;
        if (sections[i].title)
            tui_form_add_heading(form, sections[i].title);
        for (; param->name; param++) {
            if (g_str_equal(param->name, "backend"))
                tui_form_add_target(form);
            else if (!param->replaces_input)
                tui_form_add_param(form, param,
                                   param->advanced || (sections[i].is_folded && !param->only_if));
        }
    }
    gboolean can_run;
    g_autofree char *note = cop_session_describe_need(session, &can_run);
    area = tui_rect_inset(area, 1, 0);
    area.width = MIN(area.width, WIDEST);
    const char *proposal = cop_session_get_proposal(session);
    const CopOperation *operation = cop_job_get_operation(cop_draft_get_values(form->draft));
    if (proposal && cop_operation_takes(operation, COP_SECTION_PREPARE) && area.height > 14) {
        TuiRect place = tui_take_top(&area, MIN(tui_measure_paragraph(proposal, area.width), 3));
        tui_write_paragraph(&place, TUI_DIM, proposal);
    } else {
        tui_take_top(&area, area.height > 12);
    }
    tui_form_draw(form, area, "Run (r)", 'r', note, !can_run);
    return TRUE;
}

static void run(TuiPane *pane, int unused)
{
    CopSession *session = tui_app_get_session(pane->app);
    gboolean can_run;
    g_autofree char *note = cop_session_describe_need(session, &can_run);
    if (!can_run) {
        tui_app_say(pane->app, TUI_PROBLEM, "This cannot run as it stands.");
        return;
    }
    cop_session_run(session);
    if (!cop_targets_get_host(cop_session_get_targets(session)))
        tui_app_follow_run(pane->app);
}

static void choose_target(TuiPane *pane, int unused)
{
    tui_choose_target(pane->app);
}

static const TuiBinding bindings[] = {
    {{'r'}, "r", "run", "Start the run", run},
    {{'T', 't'}, "T", "run on…", "Choose where it runs", choose_target},
    TUI_FORM_BINDINGS,
    {{0}},
};

const TuiPaneClass tui_run_screen = {
    .title = "Run",
    .size = sizeof(TuiForm),
    .bindings = bindings,
    .draw = draw,
    .handle = tui_form_handle,
    .clear = tui_form_clear,
    .is_about_data = TRUE,
};
