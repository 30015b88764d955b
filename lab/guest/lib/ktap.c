// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "event.h"
#include "ktap.h"
#include "model.h"

#define MAX_DEPTH 4
#define INDENT 4

struct plan {
	const char *name;
	unsigned int done;
	bool failed;
};

struct deferred {
	void (*undo)(void *arg);
	void *arg;
	struct deferred *next;
};

static struct plan plans[MAX_DEPTH];
static int depth = -1;

static atomic_bool case_failed;
static struct deferred *deferred;
static _Thread_local jmp_buf *case_exit;

static int indent(void)
{
	return depth > 0 ? depth * INDENT : 0;
}

static void print_note(const char *place, const char *format, va_list args)
{
	char *note, *rest, *line;

	if (vasprintf(&note, format, args) < 0)
		abort();
	for (rest = note; (line = strsep(&rest, "\n")); place = "")
		printf("%*s# %s%s\n", indent(), "", place, line);
	fflush(stdout);
	free(note);
}

void ktap_note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_note("", format, args);
	va_end(args);
}

bool ktap_check(bool ok, const char *file, int line, const char *format, ...)
{
	char place[80];
	va_list args;

	if (ok)
		return true;

	case_failed = true;
	snprintf(place, sizeof(place), "%s:%d: failed: ", basename(file), line);
	va_start(args, format);
	print_note(place, format, args);
	va_end(args);
	return false;
}

bool ktap_check_equal(int64_t got, int64_t want, const char *file, int line, const char *what)
{
	return ktap_check(got == want, file, line, "%s is %ld, not %ld", what, got, want);
}

bool ktap_check_range(uint64_t got, uint64_t low, uint64_t high, const char *file, int line,
		      const char *what)
{
	return ktap_check(got >= low && got <= high, file, line, "%s is %lu, not %lu to %lu",
			  what, got, low, high);
}

bool ktap_check_text(const char *got, const char *want, const char *file, int line,
		     const char *what)
{
	return ktap_check(got && !strcmp(got, want), file, line, "%s is \"%s\", not \"%s\"",
			  what, got ?: "(missing)", want);
}

bool ktap_abort(void)
{
	if (case_exit)
		longjmp(*case_exit, 1);
	exit(EXIT_FAILURE);
}

bool ktap_failed(void)
{
	return case_failed;
}

void ktap_defer(void (*undo)(void *), void *arg)
{
	struct deferred *entry = malloc(sizeof(*entry));

	REQUIRE(entry);
	*entry = (struct deferred){ undo, arg, deferred };
	deferred = entry;
}

static void report(const char *name, bool ok)
{
	struct plan *plan = &plans[depth];

	plan->failed |= !ok;
	printf("%*s%s %u %s\n", indent(), "", ok ? "ok" : "not ok", ++plan->done, name);
	fflush(stdout);
}

void ktap_declare(const char *name)
{
	printf("# case: %s %s\n", program_invocation_short_name, name);
}

void ktap_plan(const char *name, unsigned int count)
{
	REQUIRE(depth + 1 < MAX_DEPTH);
	plans[++depth] = (struct plan){ .name = name, .failed = !count };
	printf("%*sKTAP version 1\n", indent(), "");
	if (depth)
		ktap_note("Subtest: %s", name);
	printf("%*s1..%u\n", indent(), "", count);
	fflush(stdout);
}

bool ktap_finish(void)
{
	const struct plan *plan = &plans[depth--];

	if (depth >= 0)
		report(plan->name, !plan->failed);
	return !plan->failed;
}

static void call(void (*function)(void *), void *arg)
{
	jmp_buf here;

	case_exit = &here;
	if (!setjmp(here))
		function(arg);
	case_exit = NULL;
}

/* A case that provokes faults on purpose clears the statistics afterwards. */
static void check_models(void)
{
	for_each_model(model) {
		uint64_t faults = model_faults(model);

		if (!CHECK_MSG(!faults, "%s at %#lx flagged %lu accesses", model->info.kind,
			       model->info.base, faults))
			model_clear_stats(model);
	}
}

void ktap_run(const char *name, void (*run)(void *), void *arg)
{
	case_failed = false;
	call(run, arg);
	event_close_all();
	while (deferred) {
		struct deferred *entry = deferred;

		deferred = entry->next;
		call(entry->undo, entry->arg);
		free(entry);
	}
	check_models();
	report(name, !case_failed);
}

bool ktap_selected(const char *name, int argc, char **argv)
{
	bool restricted = false, named = false;

	for (int i = 1; i < argc; i++) {
		if (argv[i][0] != '!') {
			restricted = true;
			named |= !!strstr(name, argv[i]);
		} else if (strstr(name, argv[i] + 1)) {
			return false;
		}
	}
	return named || !restricted;
}

static void run_case(void *test)
{
	((const struct ktap_case *)test)->run();
}

int ktap_main(const struct ktap_case *cases, int argc, char **argv)
{
	const struct ktap_case **planned = NULL;
	unsigned int count = 0;

	for (const struct ktap_case *test = cases; test->name; test++) {
		ktap_declare(test->name);
		if (!ktap_selected(test->name, argc, argv) || (test->applies && !test->applies()))
			continue;
		planned = grow(planned, count, sizeof(*planned));
		planned[count++] = test;
	}

	ktap_plan(argv[0], count);
	for (unsigned int i = 0; i < count; i++)
		ktap_run(planned[i]->name, run_case, (void *)planned[i]);
	free(planned);
	return ktap_finish() ? EXIT_SUCCESS : EXIT_FAILURE;
}
