/* SPDX-License-Identifier: GPL-2.0-only */
/* mmio-pmu check: whether tables and metrics agree with the machine. */
#ifndef CHECK_H
#define CHECK_H

#include <stdatomic.h>

#include "lib/json.h"
#include "measure/session.h"

enum verdict { PASSED, FAILED, NOT_TESTABLE, VERDICTS };

struct finding {
	const char *check;
	enum verdict verdict;
	const char *text;
	/* Of a metric: */
	int node;
	double ratio;		/* of what it showed to what was moved; NAN if there is none */
	struct vec answered;	/* the names of the PMUs that saw the traffic */
};

struct checked_pmu {
	const struct pmu *pmu;
	struct vec findings;
	struct vec ids;		/* the words that its probe hook read, as text */
	double seconds;
};

struct check {
	struct session_options session;
	long wait_s;
	bool write_counts, no_traffic;

	struct vec pmus;	/* struct checked_pmu */
	struct vec metrics;	/* struct finding */
};

/* findings.c */
extern const char *const verdict_names[VERDICTS];
struct finding *add_finding(struct vec *findings, const char *check, enum verdict verdict,
			    const char *text);
size_t count_findings(const struct check *check, enum verdict verdict);
void show_progress(const char *fmt, ...) __attribute__((format(printf, 1, 2)));
void print_findings(const struct check *check);
json_t *findings_json(const struct check *check);

/* traffic.c */
enum direction { READS = 1, WRITES = 2 };

struct made_traffic {
	int node;
	const char *fault;	/* why it has no buffer, or NULL */
	bool exceeds_caches;
	char *buffer;
	size_t size;
	struct vec workers;
	enum direction directions;
	atomic_bool stop;
};

struct vec traffic_on_all_nodes(void);
void traffic_prepare(struct made_traffic *traffic);
void traffic_start(struct made_traffic *traffic, enum direction directions);
double traffic_stop(struct made_traffic *traffic);
void traffic_release(struct made_traffic *traffic);

/* counters.c, bandwidth.c */
void check_counters(struct check *check);
void check_bandwidth(struct check *check, const struct vec *asked);

/* machine.c */
json_t *describe_machine(const struct check *check);

#endif
