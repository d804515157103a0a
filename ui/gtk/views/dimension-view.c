/* The intrinsic dimension, and the advice for a join. */
#include "ui/gtk/views/join-views.h"

#include "app/session/describe.h"
#include "ui/gtk/views/linked-view.h"
#include "ui/scene/join-plots.h"

G_DECLARE_FINAL_TYPE(CopDimensionView, cop_dimension_view, COP, DIMENSION_VIEW, CopLinkedView)

struct _CopDimensionView {
    CopLinkedView parent_instance;
};

G_DEFINE_FINAL_TYPE(CopDimensionView, cop_dimension_view, COP_TYPE_LINKED_VIEW)

static void forget(CopLinkedView *view)
{
}

static void update(CopLinkedView *view, CopChanges changes)
{
    g_autofree char *answer = cop_describe_state(cop_linked_view_get_entry(view));
    g_autofree char *advice = cop_describe_join_advice(cop_linked_view_get_result(view));
    g_autofree char *summary = g_strdup_printf("%s. %s", answer, advice);
    cop_linked_view_redraw(view, summary);
    g_debug("dimension: %s", summary);
}

static void draw(CopLinkedView *view, CopDisplayList *list)
{
    cop_dimension_draw(cop_linked_view_get_result(view), list);
}

static CopFigureRequest *dup_figure(CopLinkedView *view)
{
    return cop_figure_request_new("dimension");
}

CopView *cop_dimension_view_new(CopSession *session, GActionMap *actions)
{
    return cop_linked_view_new(cop_dimension_view_get_type(), "Intrinsic dimension", session);
}

static void cop_dimension_view_class_init(CopDimensionViewClass *class)
{
    CopLinkedViewClass *view_class = COP_LINKED_VIEW_CLASS(class);
    view_class->forget = forget;
    view_class->update = update;
    view_class->draw = draw;
    view_class->dup_figure = dup_figure;
    view_class->offers_axis = cop_offers_only_rows;
}

static void cop_dimension_view_init(CopDimensionView *self)
{
}
