/* What a running job reports. Events are immutable and may be passed to other threads. */
#pragma once

#include <coppice/result.h>

G_BEGIN_DECLS

typedef struct CopEvent CopEvent;

/* Later releases may add kinds: ignore those that you do not know. */
typedef enum {
    COP_EVENT_PROGRESS, /* a phase began or advanced; at most 20 a second within a phase */
    COP_EVENT_ESTIMATE, /* the most memory that the job will need; a later one may refine it */
    COP_EVENT_WARNING,
    COP_EVENT_DONE,    /* the last event of a job that gave a result */
    COP_EVENT_FAILED,  /* the last event of a job that failed or was cancelled */
    COP_EVENT_PARTIAL, /* the result so far, from an operation that improves one step by step */
} CopEventKind;

/* Called on one of the job's threads, never on two at once. It should return quickly; take a
 * reference to queue the event. */
typedef void (*CopEventFunc)(CopEvent *event, gpointer user_data);

COP_PUBLIC CopEvent *cop_event_ref(CopEvent *event);
COP_PUBLIC void cop_event_unref(CopEvent *event);

COP_PUBLIC CopEventKind cop_event_get_kind(const CopEvent *event);

/* The current phase: "read", "prepare", "cluster rows" and so on. */
COP_PUBLIC const char *cop_event_get_phase(const CopEvent *event);

/* How much of the phase is done, from 0 to 1. It never falls within a phase. */
COP_PUBLIC double cop_event_get_fraction(const CopEvent *event);

/* A guess at the seconds left in the phase, or a negative number while there is none. */
COP_PUBLIC double cop_event_get_seconds_left(const CopEvent *event);

/* The bytes of an estimate; 0 for other kinds. */
COP_PUBLIC guint64 cop_event_get_bytes(const CopEvent *event);

/* The text of a warning or failure; NULL for other kinds. */
COP_PUBLIC const char *cop_event_get_message(const CopEvent *event);

/* The result of a partial event, which the event owns; NULL for other kinds. */
COP_PUBLIC CopResult *cop_event_get_result(const CopEvent *event);

/* Returns the event as one line of JSON, to be freed with g_free(). */
COP_PUBLIC char *cop_event_to_json(const CopEvent *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopEvent, cop_event_unref)

G_END_DECLS
