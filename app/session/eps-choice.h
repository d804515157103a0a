/* Choosing a distance on a selectivity curve, and running at it; the same in every front end. */
#pragma once

#include "app/session/session.h"
#include "core/neighbourhood.h"

/* The curve of a result or partial result of `selectivity`, which owns the points. */
typedef struct {
    const struct {
        double eps, selectivity, low, high;
    } * points;
    gint64 count;  /* 0 if it has no curve */
    gint64 rows;   /* of the matrix */
    gint64 sample; /* how many of them it comes from; 0 if it is exact */
} CopEpsCurve;

CopEpsCurve cop_eps_curve_of(const CopResult *result);
gboolean cop_result_has_curve(const CopResult *result);

/* The selectivity at `eps`: between two points, on the line that joins them on log axes. */
double cop_eps_curve_read(const CopEpsCurve *curve, double eps);

/* Each of these returns a distance on the curve: `eps` with few digits; one that is `steps`
 * hundredths of the curve away; and the next point that was counted, up (1) or down (-1). */
double cop_eps_curve_settle(const CopEpsCurve *curve, double eps);
double cop_eps_curve_step(const CopEpsCurve *curve, double eps, int steps);
double cop_eps_curve_jump(const CopEpsCurve *curve, double eps, int direction);

/* "12.3 neighbours a row · 39,576 pairs", with "about" unless that very distance was counted. */
char *cop_eps_curve_describe(const CopEpsCurve *curve, double eps);

/* "2.1 MB of memory · about 0.02 s · 317 kB as a file" */
char *cop_describe_forecast(const CopJoinForecast *forecast);

/* "12 ms", "3.4 s", "5 min" */
char *cop_describe_seconds(double seconds);

#define COP_USUAL_MIN_POINTS 5

typedef struct {
    double eps;
    gint64 min_points;
} CopEpsChoice;

/* What the user has chosen for an entry, which owns it. It starts at about ten neighbours a row. */
CopEpsChoice *cop_eps_choice_of(CopEntry *entry, const CopEpsCurve *curve);

/* Queues "join" or "dbscan" on the data as the selected entry prepared them. */
void cop_session_run_at(CopSession *session, const char *operation, CopEpsChoice choice);
