#include "core/event.h"

#include "core/json.h"

static const char *const kind_names[] = {
    [COP_EVENT_PROGRESS] = "progress", [COP_EVENT_ESTIMATE] = "estimate",
    [COP_EVENT_WARNING] = "warning",   [COP_EVENT_DONE] = "done",
    [COP_EVENT_FAILED] = "failed",     [COP_EVENT_PARTIAL] = "partial",
};

CopEvent *cop_event_new(const CopEvent *fields)
{
    CopEvent *event = g_atomic_rc_box_new(CopEvent);
    *event = *fields;
    event->phase = g_strdup(fields->phase);
    event->message = g_strdup(fields->message);
    event->result = fields->result != NULL ? cop_result_ref(fields->result) : NULL;
    return event;
}

CopEvent *cop_event_ref(CopEvent *event)
{
    return g_atomic_rc_box_acquire(event);
}

static void clear_event(gpointer data)
{
    CopEvent *event = data;
    g_free(event->phase);
    g_free(event->message);
    g_clear_pointer(&event->result, cop_result_unref);
}

void cop_event_unref(CopEvent *event)
{
    g_atomic_rc_box_release_full(event, clear_event);
}

CopEventKind cop_event_get_kind(const CopEvent *event)
{
    return event->kind;
}

const char *cop_event_get_phase(const CopEvent *event)
{
    return event->phase;
}

double cop_event_get_fraction(const CopEvent *event)
{
    return event->fraction;
}

double cop_event_get_seconds_left(const CopEvent *event)
{
    return event->seconds_left;
}

guint64 cop_event_get_bytes(const CopEvent *event)
{
    return event->bytes;
}

const char *cop_event_get_message(const CopEvent *event)
{
    return event->message;
}

CopResult *cop_event_get_result(const CopEvent *event)
{
    return event->result;
}

char *cop_event_to_json(const CopEvent *event)
{
    g_autoptr(JsonObject) object = json_object_new();
    json_object_set_string_member(object, "event", kind_names[event->kind]);
    json_object_set_string_member(object, "phase", event->phase);
    json_object_set_double_member(object, "fraction", event->fraction);
    if (event->seconds_left >= 0)
        json_object_set_double_member(object, "seconds_left", event->seconds_left);
    if (event->kind == COP_EVENT_ESTIMATE)
        json_object_set_int_member(object, "bytes", (gint64)MIN(event->bytes, G_MAXINT64));
    if (event->message != NULL)
        cop_json_set_text(object, "message", event->message);
    return cop_json_to_text(object, FALSE);
}
