/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef MODELS_H
#define MODELS_H

#include "ktap.h"
#include "model.h"

/* The registers of lab/tests/maps/acme-mc.map */
enum {
	ACME_CONTROL = 0x000, ACME_ENABLE = 0x004, ACME_SELECT = 0x010, ACME_MASK = 0x020,
	ACME_STATUS = 0x024, ACME_PORT = 0x028, ACME_VERSION = 0x0f0, ACME_COUNT = 0x100,
};

#define ACME_RUN (1 << 16)
#define ACME_MAX ((1ULL << 48) - 1)

/* The model that the case has taken: reset, and with faults allowed until the case ends. */
extern const struct model *model;
void take(const char *kind);
void take_nth(const char *kind, unsigned int nth);
/* Take acme-mc, with counters 0 and 1 counting events 1 and 2, and unmasked. */
void take_running_acme(void);

uint32_t read32(unsigned int offset);
uint64_t read64(unsigned int offset);
void write32(unsigned int offset, uint32_t value);
void write64(unsigned int offset, uint64_t value);
/* Whether this fault, once, is all that the model has reported since the last call. */
bool flagged(enum model_fault kind);
/* Run "model ARGUMENTS", which must exit with @status. Returns what it printed. */
const char *command(int status, const char *arguments);

extern const struct ktap_case family_cases[], map_cases[], control_cases[], flaw_cases[];
extern const struct ktap_case sequence_cases[];

#endif
