/* SPDX-License-Identifier: GPL-2.0-only */
/* mmio-pmu check: whether tables and metrics agree with the machine. */
#ifndef CHECK_H
#define CHECK_H

#include <stdatomic.h>

#include "lib/json.h"
#include "measure/session.h"

#define EXIT_NOT_VERIFIED 3

/* From the best to the worst */
enum verdict { VERIFIED, NOT_VERIFIED, FAILED, VERDICTS };

/* The result of one check, on a PMU or on a metric */
struct finding {
	const char *check;
	enum verdict verdict;
	const char *text;	/* of a failure: what was seen, "; ", and the members to look at */
	const char *remedy;	/* if NULL, remedy_for() has one for each of the module's checks */

	/* Of a metric: */
	int node;		/* -1 for the whole machine */
	double ratio;		/* of what it showed to what was moved; NAN if there is none */
	struct vec answered;	/* the names of the PMUs that saw the traffic */
	bool has_no_test;	/* no traffic that the command can make would verify it */
};

struct checked_pmu {
	const struct pmu *pmu;
	struct vec findings;
	struct vec ids;		/* the words that its probe hook read, as text */
	double seconds;
	bool table_was_tried;
};

struct check {
	struct session_options session;
	long wait_s;
	bool write_counts, no_traffic;

	struct vec pmus;	/* struct checked_pmu */
	struct vec metrics;	/* struct finding */
};

/* findings.c */
extern const char *const result_keywords[VERDICTS];
extern const char *const verdict_names[VERDICTS];
struct finding *add_finding(struct vec *findings, const char *check, enum verdict verdict,
			    const char *text);
size_t count_findings(const struct vec *findings, enum verdict verdict);
const struct finding *why_not_verified(const struct checked_pmu *checked);
enum verdict pmu_verdict(const struct checked_pmu *checked);
struct vec metric_names(const struct check *check);
enum verdict metric_verdict(const struct check *check, const char *name);
enum verdict overall_verdict(const struct check *check);

/* remedies.c */
const char *remedy_for(const struct finding *finding, const struct vec *pmus);

/* text.c, json.c */
void show_progress(const char *fmt, ...) __attribute__((format(printf, 1, 2)));
void print_verdicts(const struct check *check, bool verbose);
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
struct vec load_begin(const struct check *check);
void load_end(const struct vec *nodes);

/* module.c */
#define CHECK_MODULE "mmio_pmu_check"
const char *check_module_load(void);
void check_module_unload(void);

/* counters.c */
void check_counters(struct check *check);

/* metrics.c, bandwidth.c */
bool has_common_metric(const struct pmu *pmu);
void check_through_perf(struct check *check, bool judge_metrics);
const char *why_no_value(const struct result *result);
bool find_impossible(struct finding *finding, const struct series *series);
bool is_checked_bandwidth(const char *name);
void check_bandwidth(struct check *check, struct session *session);

/* machine.c */
struct vec firmware_ranges(const struct pmu *pmu);
json_t *describe_machine(const struct check *check);

#endif
