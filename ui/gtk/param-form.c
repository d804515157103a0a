#include "ui/gtk/param-form.h"

struct _CopParamForm {
    AdwPreferencesGroup parent_instance;
    GPtrArray *rows; /* CopParamRow, which their containers own */
    const CopParam *params;
    CopParamTest is_folded;
    AdwExpanderRow *expander; /* NULL if nothing is folded */
};

static guint changed_signal;

/* The window chooses these in its header. */
static const char *const chosen_elsewhere[] = {"file", "backend", "ranks", "device", NULL};

G_DEFINE_FINAL_TYPE(CopParamForm, cop_param_form, ADW_TYPE_PREFERENCES_GROUP)

static void on_row_changed(CopParamForm *self)
{
    g_signal_emit(self, changed_signal, 0);
}

/* Says when folded parameters are in effect, so that they surprise nobody. */
static void update_expander(CopParamForm *self, CopDraft *draft)
{
    const CopJob *job = cop_draft_get_values(draft);
    int count = 0;
    for (const CopParam *param = self->params; param->name; param++)
        count += self->is_folded(param) && cop_job_param_applies(job, param) &&
                 g_strcmp0(cop_job_get(job, param->name), param->fallback) != 0;
    g_autofree char *title =
        count > 0 ? g_strdup_printf("More options (%d set)", count) : g_strdup("More options");
    adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->expander), title);
}

CopParamForm *cop_param_form_new(CopDraft *draft, CopSection section, const char *title,
                                 CopParamTest is_folded)
{
    CopParamForm *self = g_object_new(COP_TYPE_PARAM_FORM, "title", title, NULL);
    self->is_folded = is_folded;
    self->params = cop_job_get_params(cop_draft_get_values(draft), section);
    for (const CopParam *param = self->params; param->name; param++) {
        if (param->replaces_input || g_strv_contains(chosen_elsewhere, param->name))
            continue;
        CopParamRow *row = cop_param_row_new(draft, param);
        g_ptr_array_add(self->rows, row);
        g_signal_connect_swapped(row, "changed", G_CALLBACK(on_row_changed), self);
        if (is_folded && is_folded(param)) {
            if (!self->expander)
                self->expander = ADW_EXPANDER_ROW(adw_expander_row_new());
            adw_expander_row_add_row(self->expander, GTK_WIDGET(row));
        } else {
            adw_preferences_group_add(ADW_PREFERENCES_GROUP(self), GTK_WIDGET(row));
        }
    }
    if (self->expander) {
        adw_preferences_group_add(ADW_PREFERENCES_GROUP(self), GTK_WIDGET(self->expander));
        g_signal_connect_object(draft, "changed", G_CALLBACK(update_expander), self,
                                G_CONNECT_SWAPPED);
        update_expander(self, draft);
    }
    return self;
}

CopParamRow *cop_param_form_get_row(CopParamForm *self, const char *name)
{
    for (guint i = 0; i < self->rows->len; i++)
        if (g_str_equal(cop_param_row_get_param(self->rows->pdata[i])->name, name))
            return self->rows->pdata[i];
    return NULL;
}

const char *cop_param_form_get_problem(CopParamForm *self)
{
    const char *problem = NULL;
    for (guint i = 0; i < self->rows->len && !problem; i++)
        problem = cop_param_row_get_problem(self->rows->pdata[i]);
    return problem;
}

static void cop_param_form_finalize(GObject *object)
{
    g_ptr_array_unref(COP_PARAM_FORM(object)->rows);
    G_OBJECT_CLASS(cop_param_form_parent_class)->finalize(object);
}

static void cop_param_form_class_init(CopParamFormClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_param_form_finalize;
    changed_signal = g_signal_new("changed", COP_TYPE_PARAM_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void cop_param_form_init(CopParamForm *self)
{
    self->rows = g_ptr_array_new();
}
