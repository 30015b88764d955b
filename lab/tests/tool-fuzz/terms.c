// SPDX-License-Identifier: GPL-2.0-only
/* Any text as terms, as a PMU's name and as a Compat, for the first PMU in $SYSFS_PATH. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "machine/pmu.h"
#include "metric/pattern.h"

/* A term sets no bit outside its field, and each field's value can be given again. */
static void check_encoding(const struct pmu *pmu, const struct encoding *encoding)
{
	const struct field *field;

	for (int word = 0; word < CONFIG_WORDS; word++)
		assert(!(encoding->config[word] & ~encoding->given[word]));
	vec_for_each(field, pmu_fields(pmu)) {
		char *term = format("%s=%lu", field->name, field_value(field, encoding));
		struct encoding alone;

		assert(!encode_terms(pmu, term, &alone));
		assert(alone.config[field->word] == (encoding->config[field->word] & field->mask));
		free(term);
	}
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	char *text = strndup(data, size), *fault;
	static const struct pmu *pmu;
	struct encoding encoding;

	if (!pmu)
		pmu = pmu_read(list_dir(pmu_bus()).at[0]);
	fault = encode_terms(pmu, text, &encoding);
	if (!fault)
		check_encoding(pmu, &encoding);
	pmu_name_matches(pmu, text);
	if (!pattern_check(text))
		pattern_matches(text, "aaaaaaaaaaaaaaaab");
	free(fault);
	free(text);
	return 0;
}
