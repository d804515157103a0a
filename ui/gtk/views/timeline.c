#include "ui/gtk/views/timeline.h"

#include "ui/gtk/resources.h"

#define PLAYING_TIME (20.0 * G_USEC_PER_SEC)
#define MOST_MARKS 40

struct _CopTimeline {
    GtkBox parent_instance;
    GtkButton *play_button;
    GtkScale *scale;
    GSimpleActionGroup *actions;
    CopReplay *replay;
    guint tick;
    gint64 start; /* the frame time at which playing would have been at 0 */
};

G_DEFINE_FINAL_TYPE(CopTimeline, cop_timeline, GTK_TYPE_BOX)

static guint moved_signal;

static void show_playing(CopTimeline *self)
{
    const char *name = self->tick ? "Pause" : "Play";
    gtk_button_set_icon_name(self->play_button, self->tick ? "media-playback-pause-symbolic"
                                                           : "media-playback-start-symbolic");
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->play_button), name);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->play_button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   name, -1);
}

static void stop(CopTimeline *self)
{
    if (!self->tick)
        return;
    gtk_widget_remove_tick_callback(GTK_WIDGET(self), self->tick);
    self->tick = 0;
    show_playing(self);
}

static void follow_replay(CopTimeline *self)
{
    stop(self);
    gtk_range_set_value(GTK_RANGE(self->scale),
                        cop_replay_step_to_time(self->replay, self->replay->step));
    g_signal_emit(self, moved_signal, 0);
}

/* The slider stays between steps, or a small move could never leave one. */
static void go_to_time(CopTimeline *self, double time)
{
    gint64 step = cop_replay_time_to_step(self->replay, time);
    gtk_range_set_value(GTK_RANGE(self->scale), time);
    if (step == self->replay->step)
        return;
    cop_replay_seek(self->replay, step);
    g_signal_emit(self, moved_signal, 0);
}

static gboolean on_scrubbed(CopTimeline *self, GtkScrollType type, double time)
{
    stop(self);
    if (self->replay)
        go_to_time(self, time);
    return TRUE;
}

static gboolean on_tick(GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
    CopTimeline *self = COP_TIMELINE(widget);
    go_to_time(self, (double)(gdk_frame_clock_get_frame_time(clock) - self->start) / PLAYING_TIME);
    if (self->replay->step == self->replay->record.merge_count)
        follow_replay(self);
    return G_SOURCE_CONTINUE;
}

static void on_play(GSimpleAction *action, GVariant *unused, gpointer timeline)
{
    CopTimeline *self = timeline;
    if (self->tick || !self->replay) {
        stop(self);
        return;
    }
    gboolean has_ended = self->replay->step == self->replay->record.merge_count;
    double time = has_ended ? 0 : gtk_range_get_value(GTK_RANGE(self->scale));
    self->start = gdk_frame_clock_get_frame_time(gtk_widget_get_frame_clock(GTK_WIDGET(self))) -
                  (gint64)(time * PLAYING_TIME);
    self->tick = gtk_widget_add_tick_callback(GTK_WIDGET(self), on_tick, NULL, NULL);
    show_playing(self);
}

static void on_move(GSimpleAction *action, GVariant *argument, gpointer timeline)
{
    CopReplay *replay = COP_TIMELINE(timeline)->replay;
    const char *name = g_action_get_name(G_ACTION(action));
    int direction = g_variant_get_int32(argument);
    if (!replay)
        return;
    if (g_str_equal(name, "step"))
        cop_replay_seek(replay, replay->step + direction);
    else if (g_str_equal(name, "skip"))
        cop_replay_skip(replay, direction);
    else if (direction > 0)
        cop_replay_seek(replay, replay->record.merge_count);
    else
        cop_replay_seek_phase(replay, 0);
    follow_replay(timeline);
}

void cop_timeline_set_replay(CopTimeline *self, CopReplay *replay)
{
    stop(self);
    self->replay = replay;
    gtk_widget_set_visible(GTK_WIDGET(self), replay != NULL);
    gtk_scale_clear_marks(self->scale);
    if (!replay)
        return;
    const CopPopRecord *record = &replay->record;
    for (gint64 i = 1; record->phase_count <= MOST_MARKS && i < record->phase_count; i++)
        gtk_scale_add_mark(self->scale,
                           cop_replay_step_to_time(replay, (gint64)record->phases[i].first_merge),
                           GTK_POS_BOTTOM, NULL);
    gtk_range_set_value(GTK_RANGE(self->scale), cop_replay_step_to_time(replay, replay->step));
}

GActionGroup *cop_timeline_get_actions(CopTimeline *self)
{
    return G_ACTION_GROUP(self->actions);
}

static void cop_timeline_unmap(GtkWidget *widget)
{
    stop(COP_TIMELINE(widget));
    GTK_WIDGET_CLASS(cop_timeline_parent_class)->unmap(widget);
}

static void cop_timeline_dispose(GObject *object)
{
    g_clear_object(&COP_TIMELINE(object)->actions);
    G_OBJECT_CLASS(cop_timeline_parent_class)->dispose(object);
}

static void cop_timeline_class_init(CopTimelineClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_timeline_dispose;
    widget_class->unmap = cop_timeline_unmap;
    moved_signal = g_signal_new("moved", COP_TYPE_TIMELINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/timeline.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopTimeline, play_button);
    gtk_widget_class_bind_template_child(widget_class, CopTimeline, scale);
    gtk_widget_class_bind_template_callback(widget_class, on_scrubbed);
}

static void cop_timeline_init(CopTimeline *self)
{
    static const GActionEntry entries[] = {
        {.name = "play", .activate = on_play},
        {.name = "step", .activate = on_move, .parameter_type = "i"},
        {.name = "skip", .activate = on_move, .parameter_type = "i"},
        {.name = "jump", .activate = on_move, .parameter_type = "i"},
    };
    gtk_widget_init_template(GTK_WIDGET(self));
    self->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                    self);
    show_playing(self);
}
