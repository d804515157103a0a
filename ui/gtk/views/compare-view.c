#include "ui/gtk/views/compare-view.h"

#include "app/session/charts.h"
#include "app/session/describe.h"
#include "app/session/work.h"
#include "data/matrix.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/choice.h"
#include "ui/gtk/views/linked-view.h"
#include "ui/scene/comparison.h"
#include "ui/scene/figures/options.h"

/* Something to compare with: another run, or else the annotation of that title. */
typedef struct {
    CopEntry *run;
    char *title;
} Rival;

typedef struct {
    CopAxis axis;
    char *title;
    CopResult *other; /* NULL for an annotation */
    gint64 other_cuts[COP_N_AXES];
    CopComparison *comparison;
} Question;

G_DECLARE_FINAL_TYPE(CopCompareView, cop_compare_view, COP, COMPARE_VIEW, CopLinkedView)

struct _CopCompareView {
    CopLinkedView parent_instance;
    CopChoice *choice;
    GArray *rivals;
    CopWork *work;
    CopComparison *shown;
    CopRect cells;
};

G_DEFINE_FINAL_TYPE(CopCompareView, cop_compare_view, COP_TYPE_LINKED_VIEW)

static void clear_rival(gpointer data)
{
    g_clear_object(&((Rival *)data)->run);
    g_free(((Rival *)data)->title);
}

static void free_question(gpointer data)
{
    Question *question = data;
    g_free(question->title);
    g_clear_pointer(&question->other, cop_result_unref);
    g_clear_pointer(&question->comparison, cop_comparison_free);
    g_free(question);
}

static gboolean check_cut(const CopResult *result, CopAxis axis, const char *whose, GError **error)
{
    return cop_result_get_labels(result, axis) ||
           cop_fail(
               error, COP_ERROR_USAGE,
               "%s %s are not cut into clusters yet: drag the cut line in the heatmap, or press %s",
               whose, cop_axis_choices[axis], axis == COP_AXIS_ROWS ? "Ctrl+]" : "Alt+]");
}

static gboolean compute(gpointer data, CopResult *result, const CopWatch *watch, GError **error)
{
    Question *question = data;
    g_autoptr(CopResult) other =
        question->other ? cop_result_dup_with_cuts(question->other, question->other_cuts, error)
                        : cop_result_ref(result);
    if (!other || !check_cut(result, question->axis, "the", error) ||
        !check_cut(other, question->axis, "the other run's", error))
        return FALSE;
    CopGrouping grouping = {other, question->axis, question->other ? NULL : question->title};
    question->comparison = cop_comparison_new(result, grouping, question->title, error);
    return question->comparison != NULL;
}

static void show(gpointer view, gpointer data, const GError *error)
{
    CopCompareView *self = view;
    g_clear_pointer(&self->shown, cop_comparison_free);
    self->shown = g_steal_pointer(&((Question *)data)->comparison);
    if (error) {
        cop_notice_show_error(cop_linked_view_get_notice(self), error);
        return;
    }
    char index[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *summary = g_strdup_printf(
        "%s against %s: adjusted Rand index %s", cop_axis_choices[self->shown->axis],
        self->shown->other_title,
        g_ascii_formatd(index, sizeof index, "%.3f", self->shown->table->adjusted_rand));
    cop_linked_view_redraw(self, summary);
    g_debug("compared: %s", summary);
}

static const Rival *get_rival(CopCompareView *self)
{
    guint index = cop_choice_get(self->choice);
    return self->rivals && index < self->rivals->len ? &g_array_index(self->rivals, Rival, index)
                                                     : NULL;
}

static void on_chosen(CopCompareView *self)
{
    const Rival *rival = get_rival(self);
    if (!rival) {
        cop_work_stop(self->work);
        g_clear_pointer(&self->shown, cop_comparison_free);
        cop_notice_show_text(cop_linked_view_get_notice(self),
                             "There is nothing to compare with yet. Run another clustering, or add "
                             "annotations in the import preview (Ctrl+I).");
        return;
    }
    Question *question = g_new0(Question, 1);
    question->axis = cop_linked_view_get_axis(self);
    question->title = g_strdup(rival->title);
    if (rival->run) {
        question->other = cop_result_ref(cop_entry_get_result(rival->run));
        for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
            question->other_cuts[axis] = cop_entry_get_cut(rival->run, axis);
    }
    cop_work_start(self->work, cop_linked_view_get_entry(self), question);
}

static void add_annotations(CopCompareView *self, GArray *rivals)
{
    const CopMatrix *matrix = cop_result_get_matrix(cop_linked_view_get_result(self));
    CopAxis axis = cop_linked_view_get_axis(self);
    const CopNames *names = cop_matrix_get_names(matrix, axis);
    for (guint i = 0; i < cop_names_count_annotations(names); i++) {
        if (cop_annotation_is_grouping(matrix, axis, i)) {
            Rival rival = {NULL, g_strdup(cop_names_get_annotation(names, i)->heading)};
            g_array_append_val(rivals, rival);
        }
    }
}

static void add_run(CopCompareView *self, GArray *rivals, CopEntry *run, guint number)
{
    CopResult *result = run ? cop_entry_get_result(run) : NULL;
    if (!result || run == cop_linked_view_get_entry(self) ||
        !cop_is_clustered(result, cop_linked_view_get_axis(self)))
        return;
    const char *title = cop_entry_get_title(run);
    Rival rival = {g_object_ref(run),
                   number > 0 ? g_strdup_printf("Run %u: %s", number, title) : g_strdup(title)};
    g_array_append_val(rivals, rival);
}

static void list_rivals(CopCompareView *self)
{
    CopSession *session = cop_linked_view_get_session(self);
    GListModel *runs = cop_session_get_runs(session);
    GArray *rivals = g_array_new(FALSE, FALSE, sizeof(Rival));
    g_array_set_clear_func(rivals, clear_rival);
    add_annotations(self, rivals);
    for (guint i = g_list_model_get_n_items(runs); i > 0; i--) {
        g_autoptr(CopEntry) run = g_list_model_get_item(runs, i - 1);
        add_run(self, rivals, run, i);
    }
    add_run(self, rivals, cop_session_get_data(session), 0);

    const Rival *before = get_rival(self);
    GPtrArray *titles = g_ptr_array_new_with_free_func(g_free);
    guint chosen = 0;
    for (guint i = 0; i < rivals->len; i++) {
        const Rival *rival = &g_array_index(rivals, Rival, i);
        g_ptr_array_add(titles, g_strdup(rival->title));
        if (before && rival->run == before->run &&
            (rival->run || g_str_equal(rival->title, before->title)))
            chosen = i;
    }
    g_clear_pointer(&self->rivals, g_array_unref);
    self->rivals = rivals;
    cop_choice_set_texts(self->choice, titles);
    cop_choice_set(self->choice, chosen);
}

static void forget(CopLinkedView *view)
{
    CopCompareView *self = COP_COMPARE_VIEW(view);
    cop_work_stop(self->work);
    g_clear_pointer(&self->shown, cop_comparison_free);
    g_clear_pointer(&self->rivals, g_array_unref);
}

static void update(CopLinkedView *view, CopChanges changes)
{
    if (changes & COP_CHANGE_OTHER_RUNS)
        list_rivals(COP_COMPARE_VIEW(view));
    if (changes & (COP_CHANGE_OTHER_RUNS | COP_CHANGE_CLUSTERS))
        on_chosen(COP_COMPARE_VIEW(view));
}

static void draw(CopLinkedView *view, CopDisplayList *list)
{
    CopCompareView *self = COP_COMPARE_VIEW(view);
    if (!self->shown)
        return;
    self->cells = cop_comparison_draw(self->shown, list);
    cop_log_place(cop_linked_view_get_drawing(self), "comparison", self->shown->other_title,
                  self->cells);
}

static gint64 find_cell(CopCompareView *self, CopPoint point)
{
    return self->shown ? cop_comparison_find_cell(self->shown, self->cells, point) : -1;
}

static char *describe(CopLinkedView *view, CopPoint point)
{
    CopCompareView *self = COP_COMPARE_VIEW(view);
    gint64 cell = find_cell(self, point);
    if (cell < 0)
        return NULL;
    const CopContingency *table = self->shown->table;
    gint64 row = cell / table->lengths[1], column = cell % table->lengths[1];
    double share = 100.0 * (double)table->counts[cell];
    g_autofree char *count = cop_describe_count(table->counts[cell]);
    return g_strdup_printf(
        "%s\n%.0f%% of %s%s\n%.0f%% of %s", count,
        share / (double)MAX(self->shown->totals[0][row], 1),
        g_ascii_isdigit(*table->titles[0][row]) ? "cluster " : "", table->titles[0][row],
        share / (double)MAX(self->shown->totals[1][column], 1), table->titles[1][column]);
}

static void click(CopLinkedView *view, CopPoint point, int presses, GdkModifierType keys)
{
    CopCompareView *self = COP_COMPARE_VIEW(view);
    gint64 cell = find_cell(self, point);
    if (cell < 0 || presses > 1)
        return;
    g_autoptr(CopIndexSet) members = cop_index_set_new(cop_matrix_get_length(
        cop_result_get_matrix(cop_linked_view_get_result(self)), self->shown->axis));
    for (gint64 i = 0; i < members->length; i++)
        cop_index_set_put(members, i, self->shown->table->cells[i] == cell);
    cop_linked_view_select(self, members, keys);
}

static void on_copy(CopCompareView *self)
{
    g_autofree char *text = self->shown ? cop_comparison_to_text(self->shown) : NULL;
    if (text)
        gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), text);
}

static CopFigureRequest *dup_figure(CopLinkedView *view)
{
    const Rival *rival = get_rival(COP_COMPARE_VIEW(view));
    CopFigureRequest *request = cop_figure_request_new("comparison");
    cop_figure_set_axis(request, cop_linked_view_get_axis(view));
    cop_figure_request_set(request, "against", rival ? rival->title : NULL);
    CopResult *other = rival && rival->run ? cop_entry_dup_result(rival->run, NULL) : NULL;
    if (other)
        g_datalist_set_data_full(&request->extras, "against", other,
                                 (GDestroyNotify)cop_result_unref);
    return request;
}

CopView *cop_compare_view_new(CopSession *session, GActionMap *actions)
{
    return cop_linked_view_new(cop_compare_view_get_type(), "Contingency table", session);
}

static void cop_compare_view_dispose(GObject *object)
{
    CopCompareView *self = COP_COMPARE_VIEW(object);
    g_clear_pointer(&self->work, cop_work_free);
    g_clear_pointer(&self->shown, cop_comparison_free);
    g_clear_pointer(&self->rivals, g_array_unref);
    G_OBJECT_CLASS(cop_compare_view_parent_class)->dispose(object);
}

static void cop_compare_view_class_init(CopCompareViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CopLinkedViewClass *view_class = COP_LINKED_VIEW_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_compare_view_dispose;
    view_class->forget = forget;
    view_class->update = update;
    view_class->draw = draw;
    view_class->dup_figure = dup_figure;
    view_class->offers_axis = cop_is_clustered;
    view_class->get_usual_axis = cop_comparison_usual_axis;
    view_class->describe = describe;
    view_class->click = click;
    g_type_ensure(COP_TYPE_CHOICE);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/compare-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopCompareView, choice);
    gtk_widget_class_bind_template_callback(widget_class, on_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_copy);
}

static void cop_compare_view_init(CopCompareView *self)
{
    static const CopWorkKind kind = {compute, show, free_question};
    gtk_widget_init_template(GTK_WIDGET(self));
    self->work = cop_work_new(&kind, self);
}
