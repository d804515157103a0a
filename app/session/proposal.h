/* The settings that a data set starts with, and why. */
#pragma once

#include "app/session/draft.h"
#include "app/session/entry.h"
#include "app/session/samples.h"

/* Starts zeroed. */
typedef struct {
    CopJob *settings; /* the preparation and the operation */
    char *reason;     /* NULL if they have no steps that need one */
    CopJob *cleaning; /* the input, for an image */
    char *cleaning_reason;
} CopProposal;

void cop_proposal_clear(CopProposal *self);

/* Fits the settings to a data set that has been read. `sample` may be NULL. */
void cop_proposal_fit(CopProposal *self, CopEntry *data, const CopSample *sample);

/* Takes over the cleaning that the first reading of an image chose, and puts it in `input`. */
void cop_proposal_adopt_cleaning(CopProposal *self, CopEntry *data, CopDraft *input);

const char *cop_proposal_get_reason(const CopProposal *self);

/* Whether the drafts have the proposed steps, and whether `run` has the proposed method. */
gboolean cop_proposal_has_steps_of(const CopProposal *self, CopDraft *input, CopDraft *run);
gboolean cop_proposal_has_method_of(const CopProposal *self, CopDraft *run);

void cop_proposal_restore_steps(const CopProposal *self, CopDraft *input, CopDraft *run);
