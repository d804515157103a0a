#include "ui/gtk/views/scatter-view.h"

#include "app/session/appearance.h"
#include "app/session/charts.h"
#include "app/session/describe.h"
#include "app/session/work.h"
#include "core/result.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/linked-view.h"
#include "ui/gtk/views/scatter-input.h"
#include "ui/gtk/views/scatter-state.h"
#include "ui/scene/chart.h"
#include "ui/scene/figures/options.h"

#define MOST_DISCS 2000
#define PICK_RADIUS 8
#define MOST_DESCRIBED_ANNOTATIONS 4

typedef struct {
    CopAxis axis;
    char *coordinates[2];
    CopScatter *earlier, *scatter;
} Placing;

typedef struct {
    CopAxis axis;
    char *by;
    GHashTable *heatmap_options;
    CopResult *result;
    CopColouring *colouring;
} Painting;

typedef struct {
    gint64 row;
    CopNeighbourhood *found;
} Searching;

G_DECLARE_FINAL_TYPE(CopScatterView, cop_scatter_view, COP, SCATTER_VIEW, CopLinkedView)

struct _CopScatterView {
    CopLinkedView parent_instance;
    CopChoice *x_choice, *y_choice, *colour_choice;
    CopScatterInput *input;
    gboolean shows_objective;
    CopWork *placing, *painting, *searching;
    CopScatterState *state; /* the entry's */
    CopScatter *scatter;    /* the state's, when it was last drawn */
    CopResult *result;      /* that the colours are of */
    CopColouring *colouring;
    CopNeighbourhood *neighbourhood; /* of the one selected row of a join */
    CopScatterPlot plot;
    CopScatterLayout layout; /* has no area until the plot is drawn */
};

G_DEFINE_FINAL_TYPE(CopScatterView, cop_scatter_view, COP_TYPE_LINKED_VIEW)

static CopMatrix *get_matrix(CopScatterView *self)
{
    return cop_result_get_matrix(cop_linked_view_get_result(self));
}

static void free_placing(gpointer data)
{
    Placing *placing = data;
    g_free(placing->coordinates[0]);
    g_free(placing->coordinates[1]);
    g_clear_pointer(&placing->earlier, cop_scatter_unref);
    g_clear_pointer(&placing->scatter, cop_scatter_unref);
    g_free(placing);
}

static void free_painting(gpointer data)
{
    Painting *painting = data;
    g_free(painting->by);
    g_clear_pointer(&painting->heatmap_options, g_hash_table_unref);
    g_clear_pointer(&painting->result, cop_result_unref);
    g_clear_pointer(&painting->colouring, cop_colouring_free);
    g_free(painting);
}

static gboolean place(gpointer data, CopResult *result, const CopWatch *watch, GError **error)
{
    Placing *placing = data;
    placing->scatter =
        cop_scatter_new(cop_result_get_matrix(result), placing->axis, placing->coordinates[0],
                        placing->coordinates[1], placing->earlier, watch, error);
    return placing->scatter != NULL;
}

static gboolean paint(gpointer data, CopResult *result, const CopWatch *watch, GError **error)
{
    Painting *painting = data;
    painting->result = cop_result_ref(result);
    painting->colouring =
        cop_colouring_new(result, painting->axis, painting->by, painting->heatmap_options, error);
    return painting->colouring != NULL;
}

static void show_if_ready(CopScatterView *self)
{
    const CopScatter *scatter = self->state->scatter;
    if (!scatter || !self->colouring)
        return;
    gboolean is_final = cop_entry_get_result(cop_linked_view_get_entry(self)) != NULL;
    cop_scatter_state_follow(self->state, self->result, is_final);
    g_autofree char *summary = g_strdup_printf(
        "%s against %s, coloured by %s", scatter->sides[1].title, scatter->sides[0].title,
        self->colouring->title ? self->colouring->title : "nothing");
    cop_linked_view_redraw(self, summary);
    g_debug("plotted: %s; %u keys; step %" G_GINT64_FORMAT "%s", summary,
            self->colouring->keys->len, self->state->steps, is_final ? "" : ", running");
}

static void on_placed(gpointer view, gpointer data, const GError *error)
{
    CopScatterView *self = view;
    if (error) {
        cop_notice_show_error(cop_linked_view_get_notice(self), error);
        return;
    }
    cop_scatter_state_set_scatter(self->state, ((Placing *)data)->scatter);
    show_if_ready(self);
}

static void on_painted(gpointer view, gpointer data, const GError *error)
{
    CopScatterView *self = view;
    Painting *painting = data;
    g_clear_pointer(&self->colouring, cop_colouring_free);
    g_clear_pointer(&self->result, cop_result_unref);
    self->colouring = g_steal_pointer(&painting->colouring);
    self->result = g_steal_pointer(&painting->result);
    if (error)
        cop_notice_show_error(cop_linked_view_get_notice(self), error);
    show_if_ready(self);
}

static void start_placing(CopScatterView *self)
{
    const CopScatterState *state = self->state;
    Placing *placing = g_new(Placing, 1);
    *placing = (Placing){cop_linked_view_get_axis(self),
                         {g_strdup(state->coordinates[0]), g_strdup(state->coordinates[1])},
                         state->scatter ? cop_scatter_ref(state->scatter) : NULL,
                         NULL};
    if (!state->scatter || !state->scatter->components)
        cop_notice_show_busy(cop_linked_view_get_notice(self), "Placing the points…");
    cop_work_start(self->placing, cop_linked_view_get_entry(self), placing);
}

static GHashTable *get_heatmap_options(CopScatterView *self)
{
    CopEntry *entry = cop_linked_view_get_entry(self);
    return cop_entry_get_result(entry) ? cop_appearance_get_options(cop_appearance_of(entry))
                                       : NULL;
}

static void start_painting(CopScatterView *self)
{
    GHashTable *options = get_heatmap_options(self);
    Painting *painting = g_new(Painting, 1);
    *painting = (Painting){.axis = cop_linked_view_get_axis(self),
                           .by = g_strdup(self->state->colour_by),
                           .heatmap_options = options ? g_hash_table_ref(options) : NULL};
    cop_work_start(self->painting, cop_linked_view_get_entry(self), painting);
}

static void free_searching(gpointer data)
{
    g_clear_pointer(&((Searching *)data)->found, cop_neighbourhood_free);
    g_free(data);
}

static gboolean search(gpointer data, CopResult *result, const CopWatch *watch, GError **error)
{
    Searching *searching = data;
    searching->found = cop_neighbourhood_new(result, searching->row, watch, error);
    return searching->found != NULL;
}

static void on_searched(gpointer view, gpointer data, const GError *error)
{
    CopScatterView *self = view;
    if (error) {
        cop_notice_show_error(cop_linked_view_get_notice(self), error);
        return;
    }
    self->neighbourhood = g_steal_pointer(&((Searching *)data)->found);
    if (self->state->scatter && self->colouring)
        cop_linked_view_redraw(self, self->neighbourhood->caption);
    g_debug("neighbours: %s", self->neighbourhood->caption);
}

static void drop_neighbourhood(CopScatterView *self)
{
    cop_work_stop(self->searching);
    g_clear_pointer(&self->neighbourhood, cop_neighbourhood_free);
    self->plot.neighbourhood = NULL;
}

static void start_searching(CopScatterView *self)
{
    const CopIndexSet *selected = cop_linked_view_get_selected(self);
    drop_neighbourhood(self);
    if (cop_neighbourhood_applies(cop_linked_view_get_result(self), cop_linked_view_get_axis(self),
                                  selected))
        cop_work_start(
            self->searching, cop_linked_view_get_entry(self),
            g_memdup2(&(Searching){cop_index_set_next(selected, 0), NULL}, sizeof(Searching)));
}

static void on_coordinate_chosen(CopScatterView *self, CopChoice *choice)
{
    char **coordinate = &self->state->coordinates[choice == self->y_choice];
    g_free(*coordinate);
    *coordinate =
        cop_get_offered_coordinate(choice, get_matrix(self), cop_linked_view_get_axis(self));
    start_placing(self);
}

static void on_colour_chosen(CopScatterView *self)
{
    g_free(self->state->colour_by);
    self->state->colour_by = g_strdup(cop_get_offered_colouring(
        self->colour_choice, get_matrix(self), cop_linked_view_get_axis(self)));
    start_painting(self);
}

/* The other scatter view may have changed the state meanwhile. */
static void load_state(CopScatterView *self)
{
    CopEntry *entry = cop_linked_view_get_entry(self);
    CopAxis axis = cop_linked_view_get_axis(self);
    CopScatterState *state = self->state = cop_scatter_state_of(entry, axis);
    gboolean is_placed = state->scatter != NULL;
    for (int i = 0; i < 2; i++) {
        CopCoordinate chosen;
        cop_coordinate_parse(get_matrix(self), axis, i, state->coordinates[i], &chosen, NULL);
        cop_offer_coordinates(i == 0 ? self->x_choice : self->y_choice, get_matrix(self), axis,
                              chosen);
        is_placed = is_placed && state->scatter->sides[i].coordinate.kind == chosen.kind &&
                    state->scatter->sides[i].coordinate.index == chosen.index;
    }
    if (!state->colour_by)
        state->colour_by =
            g_strdup(cop_entry_get_cut(entry, axis) > 1
                         ? COP_COLOUR_BY_CLUSTER
                         : cop_colouring_get_usual(cop_linked_view_get_result(self), axis));
    cop_offer_colourings(self->colour_choice, get_matrix(self), axis, state->colour_by);
    if (!is_placed)
        start_placing(self);
}

static void forget(CopLinkedView *view)
{
    CopScatterView *self = COP_SCATTER_VIEW(view);
    cop_work_stop(self->placing);
    cop_work_stop(self->painting);
    drop_neighbourhood(self);
    g_clear_pointer(&self->colouring, cop_colouring_free);
    g_clear_pointer(&self->result, cop_result_unref);
    g_clear_pointer(&self->scatter, cop_scatter_unref);
    self->state = NULL;
    self->layout = (CopScatterLayout){0};
}

static void update(CopLinkedView *view, CopChanges changes)
{
    CopScatterView *self = COP_SCATTER_VIEW(view);
    if (changes & COP_CHANGE_RETURN)
        load_state(self);
    if (changes & (COP_CHANGE_RETURN | COP_CHANGE_CLUSTERS | COP_CHANGE_APPEARANCE))
        start_painting(self);
    if (changes & COP_CHANGE_SELECTION)
        start_searching(self);
    if (changes & COP_CHANGE_SELECTION && self->state->scatter && self->colouring)
        cop_linked_view_redraw(self, NULL);
}

static void draw(CopLinkedView *view, CopDisplayList *list)
{
    CopScatterView *self = COP_SCATTER_VIEW(view);
    const CopScatterState *state = self->state;
    if (!state || !state->scatter || !self->colouring)
        return;
    gint64 start = g_get_monotonic_time();
    g_clear_pointer(&self->scatter, cop_scatter_unref);
    self->scatter = cop_scatter_ref(state->scatter);
    self->plot = (CopScatterPlot){self->scatter,
                                  self->colouring,
                                  cop_linked_view_get_selected(self),
                                  {state->visible[0], state->visible[1]},
                                  state->centres,
                                  self->shows_objective ? state->trails : NULL,
                                  MOST_DISCS,
                                  .neighbourhood = self->neighbourhood};
    g_autoptr(GError) error = NULL;
    if (self->shows_objective)
        cop_convergence_draw(&self->plot, self->result, list, &self->layout, &error);
    else
        cop_scatter_plot_draw(&self->plot, list, cop_display_list_get_room(list), &self->layout,
                              &error);
    if (error)
        cop_draw_heading(list, NULL, error->message,
                         (CopPoint){self->layout.area.x, self->layout.area.y},
                         self->layout.area.width);
    g_autofree char *facts = g_strdup_printf(
        "%" G_GINT64_FORMAT " selected, zoom %.0f%%, %" G_GINT64_FORMAT " us",
        cop_index_set_count(self->plot.selected),
        100 * cop_span_length(COP_SCATTER_WHOLE) / cop_span_length(state->visible[0]),
        g_get_monotonic_time() - start);
    cop_log_place(cop_linked_view_get_drawing(self), "scatter", facts, self->layout.area);
}

static void on_moved(CopScatterView *self)
{
    if (!self->state || !self->colouring)
        return;
    memcpy(self->state->visible, self->plot.visible, sizeof self->plot.visible);
    cop_linked_view_redraw(self, NULL);
}

static gint64 find_point(CopScatterView *self, CopPoint point)
{
    CopRect area = self->layout.area;
    if (!cop_rect_holds(area, point))
        return -1;
    CopPoint at = cop_scatter_plot_to_place(&self->plot, area, point);
    CopPoint edge = cop_scatter_plot_to_place(
        &self->plot, area, (CopPoint){point.x + PICK_RADIUS, point.y - PICK_RADIUS});
    return cop_scatter_find_nearest(self->scatter, (double[]){at.x, at.y},
                                    (double[]){edge.x - at.x, edge.y - at.y});
}

static char *describe(CopLinkedView *view, CopPoint point)
{
    CopScatterView *self = COP_SCATTER_VIEW(view);
    gint64 index = self->result ? find_point(self, point) : -1;
    if (index < 0)
        return NULL;
    const CopScatter *scatter = self->scatter;
    g_autofree char *name = cop_describe_member(scatter->matrix, scatter->axis, index);
    GString *text = g_string_new(name);
    const gint64 *labels = cop_result_get_labels(self->result, scatter->axis);
    g_autofree char *label = labels ? cop_describe_label(labels[index]) : NULL;
    if (label)
        g_string_append_printf(text, "\n%s", label);
    for (int i = 0; i < 2; i++) {
        g_autofree char *value = cop_format_number(cop_scatter_get_value(scatter, i, index), 5);
        g_string_append_printf(text, "\n%s: %s", scatter->sides[i].title, value);
    }
    const CopNames *names = cop_matrix_get_names(scatter->matrix, scatter->axis);
    for (guint i = 0; i < MIN(cop_names_count_annotations(names), MOST_DESCRIBED_ANNOTATIONS);
         i++) {
        const CopTextColumn *annotation = cop_names_get_annotation(names, i);
        g_string_append_printf(text, "\n%s: %s", annotation->heading, annotation->values[index]);
    }
    return g_string_free(text, FALSE);
}

static void click(CopLinkedView *view, CopPoint point, int presses, GdkModifierType keys)
{
    CopScatterView *self = COP_SCATTER_VIEW(view);
    for (guint i = 0; self->colouring && i < self->layout.n_keys; i++) {
        if (cop_rect_holds(self->layout.keys[i].rect, point)) {
            g_autoptr(CopIndexSet) members =
                cop_colouring_find_members(self->colouring, self->layout.keys[i].code);
            cop_linked_view_select(self, members, keys);
        }
    }
    if (!cop_rect_holds(self->layout.area, point))
        return;
    g_autoptr(CopIndexSet) set = cop_index_set_new(self->scatter->count);
    gint64 index = find_point(self, point);
    if (index >= 0)
        cop_index_set_put(set, index, TRUE);
    if (presses == 2)
        gtk_widget_activate_action(GTK_WIDGET(self), "scatter.show-all", NULL);
    else
        cop_linked_view_select(self, set, keys);
}

static CopFigureRequest *dup_figure(CopLinkedView *view)
{
    static const char *const shared[] = {"track-colors", "row-tracks", "column-tracks"};
    CopScatterView *self = COP_SCATTER_VIEW(view);
    CopFigureRequest *request =
        cop_figure_request_new(self->shows_objective ? "convergence" : "scatter");
    CopAxis axis = cop_linked_view_get_axis(self);
    cop_figure_set_axis(request, axis);
    cop_figure_set_highlight(request, cop_linked_view_get_selected(self));
    cop_scatter_state_describe(cop_scatter_state_of(cop_linked_view_get_entry(self), axis),
                               request);
    for (gsize i = 0; i < G_N_ELEMENTS(shared); i++)
        cop_figure_request_set(request, shared[i],
                               cop_heatmap_option(get_heatmap_options(self), shared[i]));
    return request;
}

CopView *cop_scatter_view_new(CopSession *session, GActionMap *actions)
{
    return cop_linked_view_new(cop_scatter_view_get_type(), "Scatter plot", session);
}

CopView *cop_convergence_view_new(CopSession *session, GActionMap *actions)
{
    CopView *view =
        cop_linked_view_new(cop_scatter_view_get_type(), "The centres and the objective", session);
    COP_SCATTER_VIEW(view)->shows_objective = TRUE;
    return view;
}

static void on_zoom(GtkWidget *view, const char *name, GVariant *direction)
{
    int step = g_variant_get_int32(direction);
    if (step == 0)
        gtk_widget_activate_action(view, "scatter.show-all", NULL);
    else
        gtk_widget_activate_action(view, "scatter.zoom", "d", step > 0 ? 2.0 : 0.5);
}

static void cop_scatter_view_dispose(GObject *object)
{
    CopScatterView *self = COP_SCATTER_VIEW(object);
    if (self->placing)
        forget(COP_LINKED_VIEW(self));
    g_clear_pointer(&self->placing, cop_work_free);
    g_clear_pointer(&self->painting, cop_work_free);
    g_clear_pointer(&self->searching, cop_work_free);
    G_OBJECT_CLASS(cop_scatter_view_parent_class)->dispose(object);
}

static void cop_scatter_view_class_init(CopScatterViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CopLinkedViewClass *view_class = COP_LINKED_VIEW_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_scatter_view_dispose;
    view_class->forget = forget;
    view_class->update = update;
    view_class->draw = draw;
    view_class->dup_figure = dup_figure;
    view_class->describe = describe;
    view_class->click = click;
    g_type_ensure(COP_TYPE_CHOICE);
    g_type_ensure(COP_TYPE_SCATTER_INPUT);
    gtk_widget_class_install_action(widget_class, "view.zoom", "i", on_zoom);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/scatter-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopScatterView, x_choice);
    gtk_widget_class_bind_template_child(widget_class, CopScatterView, y_choice);
    gtk_widget_class_bind_template_child(widget_class, CopScatterView, colour_choice);
    gtk_widget_class_bind_template_child(widget_class, CopScatterView, input);
    gtk_widget_class_bind_template_callback(widget_class, on_coordinate_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_colour_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_moved);
    gtk_widget_class_bind_template_callback(widget_class, cop_linked_view_select);
}

static void cop_scatter_view_init(CopScatterView *self)
{
    static const CopWorkKind placing = {place, on_placed, free_placing};
    static const CopWorkKind painting = {paint, on_painted, free_painting};
    static const CopWorkKind searching = {search, on_searched, free_searching};
    gtk_widget_init_template(GTK_WIDGET(self));
    self->searching = cop_work_new(&searching, self);
    self->placing = cop_work_new(&placing, self);
    self->painting = cop_work_new(&painting, self);
    cop_scatter_input_attach(self->input, GTK_WIDGET(self), cop_linked_view_get_drawing(self),
                             &self->plot, &self->layout);
}
