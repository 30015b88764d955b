/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tests of PMUv3 thresholds, edge counting and the SPE inverted filter. They
 * take terms from sysfs, so the kernel and the module pass the same cases.
 */
#ifndef ARCH_HOOKS_H
#define ARCH_HOOKS_H

#include "cpu.h"
#include "event.h"
#include "ktap.h"

#define MODULE	"mmio_pmu_arch"
#define SPE	"arm_spe_0"

#define THIS_TASK	0
#define ANY_TASK	(-1)
#define ANY_CPU		(-1)

#define INSTRUCTIONS	"event=0x08"
#define CYCLES		"event=0x11"
#define STALLS		"event=0x24"
/* The lab's own event repeats 16 per-cycle values, which add up to 34. */
#define PATTERN		"event=0xc0"
#define PERIOD		16
#define PATTERN_SUM	34

#define TAKEN_ONLY	"inv_event_filter=0x40"

/* Requests that need no file in format/, for where it is missing. */
#define RAW_AT_LEAST_1	"config1=0x30"
#define RAW_AT_LEAST_2	"config1=0x50"
#define RAW_EDGE	"config2=1"
#define RAW_TAKEN_ONLY	"config2=0x400000"

/* terms.c. Older headers have no config3. */
union request {
	struct perf_event_attr attr;
	struct {
		char before_config3[PERF_ATTR_SIZE_VER7];
		uint64_t config3;
	};
};

const char *cpu_pmu(void);
const char *term_format(const char *pmu, const char *term);
/* A disabled event, from terms as perf takes them: "name=value,...". */
union request request(const char *pmu, const char *terms);
int request_open(const union request *request, int pid, int cpu, int group);
/* The errno of opening it for this task, or 0. */
int refusal(const char *pmu, const char *terms);

/* counters.c: a group led by the cycle counter. Only -icount makes its members agree exactly. */
#define EVENT_COUNTERS 6

struct counters {
	int cycles;
	int pid, cpu;
	bool inherit;
};

/* More scheduling intervals than any case has; each can end in mid-period. */
#define MANY_INTERVALS 500

struct counters counters_open(int pid, int cpu, bool inherit);
/* Bound to a CPU, as this task then is, so that a run is one scheduling interval. */
struct counters counters_on_this_cpu(void);
int counters_try_add(const struct counters *group, union request *member);
int counters_add(const struct counters *group, const char *terms);
void counters_run(const struct counters *group, void (*work)(void));
void check_rate(const struct counters *group, int fd, unsigned int per_period,
		unsigned int intervals);
/* An enabled event of this task and its children, and what one adds while the task spins. */
int counter_start(const char *terms);
uint64_t counter_gain(int fd);

/* recorder.c: an SPE event, and a tally of the records in its AUX area */
#define EVENT_NOT_TAKEN		(1 << 6)
#define EVENT_MISALIGNED	(1 << 11)

enum site { UNTAKEN_BRANCH, TAKEN_BRANCH, MISALIGNED_LOAD, NUM_SITES };

struct tally {
	unsigned int records, in_kernel;
	unsigned int at[NUM_SITES];
	uint64_t events;		/* of all records together */
};

struct recorder {
	int fd;
	struct perf_event_mmap_page *page;
	uint8_t *aux;
};

/* Of user space, at the shortest period. */
union request recorder_request(const char *terms);
struct recorder *recorder_open(const union request *request, int cpu, unsigned int pages);
struct recorder *recorder_of(const char *terms);
void recorder_close(struct recorder *recorder);
/* Add the records that have arrived to @tally, and free their room. */
void recorder_drain(struct recorder *recorder, struct tally *tally);
/* Record while @work runs. */
struct tally recorder_run(struct recorder *recorder, void (*work)(void));
/* The sites in the mask @kept have all their samples, and the others none. */
void check_sites(struct tally tally, unsigned int kept);
/* The same for visit_sites() under a new event, which is then closed. */
struct tally check_filter(const char *terms, unsigned int kept);

#define ROOMY_AUX	64	/* pages */
#define ALL_SITES	((1 << NUM_SITES) - 1)
#define BUT(site)	(ALL_SITES & ~(1 << (site)))

/* workload.c */
#define SAMPLE_PERIOD		256
#define SAMPLES_PER_SITE	40

extern const char untaken_branch[], taken_branch[], misaligned_load[];
extern const void *const site_address[NUM_SITES];

void spin(void);
void visit_sites(void);
void in_child(void (*work)(void));
void switch_tasks(void);

/* modules.c */
void module_load(const char *name);
/* 0, or the errno. */
int module_unload(const char *name);
bool module_loaded(const char *name);
int module_users(const char *name);
/* The CPU PMUs' formats and capabilities, with their contents */
void list_pmu_files(char *list, size_t size);
/* Unload the module until the case ends, at the latest. */
void hooks_unload(void);

/* scheduling.c: its cases run once for each mode. */
struct mode {
	const char *terms;
	unsigned int per_period;
};

extern const struct mode threshold_mode, edge_mode, *mode;

extern const struct ktap_case threshold_cases[], edge_cases[], scheduling_cases[], filter_cases[];
extern const struct ktap_case unload_cases[], allocation_cases[];
extern const struct ktap_case spe_hook_cases[], two_kinds_cases[], kvm_host_cases[];
extern const struct ktap_case bare_cases[], narrow_cases[], absent_cases[], mixed_cases[];

#endif
