// SPDX-License-Identifier: GPL-2.0-only
/* The lines that user space reads. */
#include "selftest.h"

#define MOST_FAILURES	4

void selftest_say(struct selftest *test, const char *name, const char *verdict, const char *fmt,
		  ...)
{
	va_list args;
	struct va_format text = { fmt, &args };

	va_start(args, fmt);
	test->length += scnprintf(test->report + test->length, sizeof(test->report) - test->length,
				  "%s\t%s\t%pV\n", name, verdict, &text);
	va_end(args);
}

/* The text ends with the members of the table to look at. */
void selftest_fail(struct selftest_check *check, const char *fmt, ...)
{
	va_list args;
	struct va_format text = { fmt, &args };

	/* What was read from a failed device, or in a window that was cut short, means nothing. */
	if (selftest_is_over(check->test))
		return;

	va_start(args, fmt);
	if (check->failed++ < MOST_FAILURES)
		selftest_say(check->test, check->name, "failed", "%pV", &text);
	va_end(args);
}

/* End a check. Only what was tried can pass; otherwise @untestable is the reason. */
void selftest_conclude(struct selftest_check *check, const char *passed, const char *untestable)
{
	struct selftest *test = check->test;

	if (check->failed > MOST_FAILURES)
		selftest_say(test, check->name, "failed", "and %u more like those",
			     check->failed - MOST_FAILURES);
	if (check->failed || selftest_is_over(test))
		return;

	if (check->tried)
		selftest_say(test, check->name, "passed", "%s (%u tried)", passed, check->tried);
	else
		selftest_say(test, check->name, "not testable", "%s", untestable);
}
