// SPDX-License-Identifier: GPL-2.0-only
/* From named terms to an open event. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arch-hooks.h"

const char *cpu_pmu(void)
{
	/* ACPI numbers its PMUs. */
	return pmu_type("armv8_pmuv3") < 0 ? "armv8_pmuv3_0" : "armv8_pmuv3";
}

const char *term_format(const char *pmu, const char *term)
{
	return pmu_file(pmu, text("format/%s", term));
}

static void set_term(uint64_t *words, const char *pmu, const char *name, uint64_t value)
{
	const char *format = strncmp(name, "config", 6) ? term_format(pmu, name) : name;
	unsigned int word, low = 0, high = 63;
	const char *range;

	REQUIRE_MSG(format, "%s has no term %s", pmu, name);
	word = atoi(format + strlen("config"));
	range = strchr(format, ':');
	if (range && sscanf(range, ":%u-%u", &low, &high) == 1)
		high = low;
	REQUIRE_MSG(word < 4 && !(value >> (high - low) >> 1), "%#lx is not for %s", value, format);
	words[word] |= value << low;
}

union request request(const char *pmu, const char *terms)
{
	char *rest = strdupa(terms);
	union request result = {};
	uint64_t words[4] = {};

	REQUIRE_MSG(pmu_type(pmu) >= 0, "there is no %s", pmu);
	while (rest && *rest) {
		const char *name = strsep(&rest, "=");

		set_term(words, pmu, name, strtoull(strsep(&rest, ","), NULL, 0));
	}
	result.attr = event_attr(pmu_type(pmu), (struct config){ { words[0], words[1], words[2] } },
				 EVENT_DISABLED);
	result.attr.size = sizeof(result);
	result.config3 = words[3];
	return result;
}

int request_open(const union request *request, int pid, int cpu, int group)
{
	int fd = event_try_open(&request->attr, pid, cpu, group, 0);

	REQUIRE_MSG(fd >= 0, "open: %s", strerror(-fd));
	return fd;
}

int refusal(const char *pmu, const char *terms)
{
	union request event = request(pmu, terms);
	int fd = event_try_open(&event.attr, THIS_TASK, ANY_CPU, NO_GROUP, 0);

	if (fd < 0)
		return -fd;
	event_close(fd);
	return 0;
}
