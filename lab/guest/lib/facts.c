// SPDX-License-Identifier: GPL-2.0-only
/* Making a struct device of its model and of its family's "sysfs" and "facts". */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"

#define BLANKS " \t"
/* Enough for a set of events that multiplex, and for two events to each filter. */
#define EVENTS_BEYOND_COUNTERS 16

#define for_each_word(word, string) \
	for (char *rest = strdupa(string), *word; (word = strtok_r(rest, BLANKS, &rest));)

#define for_each_fact(each, facts, key)					\
	for (const struct line *each = next_fact(facts, (facts)->at, key); each;	\
	     each = next_fact(facts, each + 1, key))

static const char *const keys[] = {
	"max_rate", "uses_irq", "saturates", "counters", "members_inherit", "code", "traffic",
	"fixed", "apart", "silent", "spare", "valid", "invalid", "filter", "shared_filter",
	"only_on", "multiplier", "pauses_for_groups", "pauses_to_program", "copies",
};

static const struct line *next_fact(const struct line_list *facts, const struct line *line,
				    const char *key)
{
	for (; line < facts->at + facts->count; line++)
		if (!strcmp(line->key, key))
			return line;
	return NULL;
}

static uint64_t number(const struct line *line, const char *digits)
{
	char *end;
	uint64_t value = strtoull(digits ?: "", &end, 0);

	REQUIRE_MSG(digits && *digits && !*end, "%s: \"%s\" is not an integer", line->place,
		    digits ?: "");
	return value;
}

/* From a list such as "rank=1,bank=2". */
static void set_attributes(const struct device *dev, const struct line *line, const char *list,
			   struct model_traffic *traffic)
{
	char *rest = strdupa(list), *value;

	while ((value = strsep(&rest, ","))) {
		const char *name = strsep(&value, "=");

		REQUIRE_MSG(model_traffic_set(dev->model, traffic, name, number(line, value)),
			    "%s: the traffic of %s has no attribute \"%s\"", line->place,
			    dev->model->info.kind, name);
	}
}

static struct model_traffic default_traffic(const struct device *dev, const struct line_list *facts)
{
	struct model_traffic traffic = { };

	for_each_fact(line, facts, "traffic")
		set_attributes(dev, line, line->value, &traffic);
	return traffic;
}

static uint64_t model_code(const struct device *dev, const struct line_list *facts,
			   struct config config)
{
	const struct line *line = line_find(facts, "code");
	uint64_t code = 0;

	for_each_word(term, line ? line->value : "event") {
		char *shift = strstr(term, "<<");

		if (shift)
			*shift = '\0';
		code |= device_decode(dev, config, term) << (shift ? number(line, shift + 2) : 0);
	}
	return code;
}

static struct event make_event(const struct device *dev, const struct line_list *facts,
			       const char *terms)
{
	struct event event = device_event(dev, 0, "%s", terms);

	event.traffic = default_traffic(dev, facts);
	event.traffic.event = model_code(dev, facts, event.config);
	return event;
}

/* The index of the first event whose code is @code or more. */
static unsigned int position(const struct event_list *list, uint64_t code)
{
	unsigned int i = 0;

	while (i < list->count && list->at[i].traffic.event < code)
		i++;
	return i;
}

/* Keeps the list in order of codes, with each code once. */
static void insert(struct event_list *list, struct event event)
{
	unsigned int i = position(list, event.traffic.event);

	if (i < list->count && list->at[i].traffic.event == event.traffic.event)
		return;
	list->at = grow(list->at, list->count, sizeof(event));
	memmove(&list->at[i + 1], &list->at[i], (list->count++ - i) * sizeof(event));
	list->at[i] = event;
}

static bool is_listed(const struct line_list *facts, const char *key, const char *name)
{
	for_each_fact(line, facts, key)
		for_each_word(pattern, line->value)
			if (!fnmatch(pattern, name, 0))
				return true;
	return false;
}

/* From a line "KEY NUMBER NAME..."; 0 if none has the name. */
static uint64_t number_for(const struct line_list *facts, const char *key, const char *name)
{
	for_each_fact(line, facts, key) {
		char *names = strdupa(line->value);
		uint64_t value = number(line, strsep(&names, BLANKS));

		for_each_word(pattern, names ?: "")
			if (!fnmatch(pattern, name, 0))
				return value;
	}
	return 0;
}

static void add_alias(struct device *dev, const struct line_list *facts, const char *name,
		      const char *terms)
{
	struct event_list *list = is_listed(facts, "fixed", name) ? &dev->fixed : &dev->programmed;
	struct alias alias = {
		.name = name,
		.event = make_event(dev, facts, terms),
		.silent = is_listed(facts, "silent", name),
	};

	alias.event.counters = number_for(facts, "only_on", name);
	alias.event.multiplier = number_for(facts, "multiplier", name);
	alias.event.copies = number_for(facts, "copies", name);
	if (alias.event.counters || (alias.event.multiplier && list == &dev->fixed))
		list = &dev->unusual;
	dev->aliases = grow(dev->aliases, dev->alias_count, sizeof(alias));
	dev->aliases[dev->alias_count++] = alias;
	if (!alias.silent && !is_listed(facts, "apart", name))
		insert(list, alias.event);
}

/* FIRST-LAST [TERMS] */
static void add_spare_events(struct device *dev, const struct line_list *facts,
			     const struct line *line)
{
	char *terms = strdupa(line->value), *range = strsep(&terms, BLANKS);
	uint64_t code = number(line, strsep(&range, "-")), last = number(line, range);
	unsigned int enough = dev->counters + EVENTS_BEYOND_COUNTERS;

	for (; code <= last && dev->programmed.count < enough; code++) {
		const char *event = text("event=%#lx", code);

		if (terms)
			event = text("%s,%s", event, terms);
		insert(&dev->programmed, make_event(dev, facts, event));
	}
}

static void add_events(struct device *dev, const struct line_list *facts)
{
	for_each_line(file, &dev->sysfs)
		if (!strncmp(file->key, "format/", 7))
			device_add_format(dev, file->key + 7, file->value);
	for_each_line(file, &dev->sysfs)
		if (!strncmp(file->key, "events/", 7) && !strchr(file->key, '.'))
			add_alias(dev, facts, file->key + 7, file->value);

	for_each_fact(line, facts, "spare")
		add_spare_events(dev, facts, line);
	for_each_fact(line, facts, "valid")
		for_each_word(terms, line->value)
			insert(&dev->unnamed, make_event(dev, facts, terms));
	REQUIRE_MSG(dev->programmed.count >= dev->counters,
		    "%s has fewer events than counters: its facts need \"spare\"", dev->name);
}

static void add_invalid_terms(struct device *dev, const struct line_list *facts)
{
	const char **invalid = grow(NULL, 0, sizeof(*invalid));
	unsigned int count = 0;

	for_each_fact(line, facts, "invalid") {
		for_each_word(terms, line->value) {
			invalid[count++] = strdup(terms);
			invalid = grow(invalid, count, sizeof(*invalid));
		}
	}
	invalid[count] = NULL;
	dev->invalid = invalid;
}

/* TERMS [on CODE] hit ATTRIBUTES miss ATTRIBUTES */
static void parse_filter(const struct device *dev, const struct line *line, struct filter *filter)
{
	char *rest = strdup(line->value);
	const char *key, *value;

	filter->terms = strtok_r(rest, BLANKS, &rest);
	filter->shared = !strcmp(line->key, "shared_filter");
	while ((key = strtok_r(NULL, BLANKS, &rest))) {
		value = strtok_r(NULL, BLANKS, &rest) ?: "";
		if (!strcmp(key, "on"))
			filter->event = position(&dev->programmed, number(line, value));
		else if (!strcmp(key, "from"))
			filter->first_code = number(line, value);
		else if (!strcmp(key, "to"))
			filter->last_code = number(line, value);
		else if (!strcmp(key, "hit"))
			set_attributes(dev, line, value, &filter->hit);
		else if (!strcmp(key, "miss"))
			set_attributes(dev, line, value, &filter->miss);
		else
			REQUIRE_MSG(false, "%s: \"%s\" is not on, from, to, hit or miss",
				    line->place, key);
	}
	REQUIRE_MSG(memcmp(&filter->hit, &filter->miss, sizeof(filter->hit)),
		    "%s: the hit and the miss must differ", line->place);
	REQUIRE_MSG(filter->event + 1 < dev->programmed.count,
		    "%s: each filter needs two events of its own; add \"spare\"", line->place);
}

static void add_filters(struct device *dev, const struct line_list *facts)
{
	struct filter *filters = calloc(facts->count + 1, sizeof(*filters));
	unsigned int next_event = 0;

	REQUIRE(filters);
	dev->filters = filters;
	for_each_line(line, facts) {
		if (strcmp(line->key, "filter") && strcmp(line->key, "shared_filter"))
			continue;
		filters->event = next_event;
		filters->hit = default_traffic(dev, facts);
		filters->miss = filters->hit;
		parse_filter(dev, line, filters);
		next_event = filters++->event + 2;
	}
}

static void check_keys(const struct line_list *facts)
{
	for_each_line(line, facts) {
		unsigned int i = 0;

		while (i < ARRAY_SIZE(keys) && strcmp(keys[i], line->key))
			i++;
		REQUIRE_MSG(i < ARRAY_SIZE(keys), "%s: \"%s\" is no fact", line->place, line->key);
	}
}

static uint64_t number_or(const struct line_list *facts, const char *key, uint64_t fallback)
{
	const struct line *line = line_find(facts, key);

	return line ? number(line, line->value) : fallback;
}

void device_describe(struct device *dev, const struct model *model)
{
	struct line_list facts = sections_select("facts", model);

	check_keys(&facts);
	*dev = (struct device){
		.model = model,
		.name = model->info.pmu,
		.type = pmu_type(model->info.pmu),
		.counters = number_or(&facts, "counters", model->info.counters),
		.width = model->info.width,
		.atomic_groups = model->info.features & MODEL_HAS_GLOBAL_GATE,
		.max_rate = number_or(&facts, "max_rate", 0),
		.saturates = line_find(&facts, "saturates"),
		.uses_irq = line_find(&facts, "uses_irq"),
		.pauses_for_groups = line_find(&facts, "pauses_for_groups"),
		.pauses_to_program = line_find(&facts, "pauses_to_program"),
		.members_inherit = line_find(&facts, "members_inherit"),
		.sysfs = sections_select("sysfs", model),
	};
	REQUIRE_MSG(dev->sysfs.count, "no family's sysfs file has a section for [%s variant=%s]",
		    model->info.kind, model->info.variant);
	REQUIRE_MSG(dev->max_rate || !device_is_narrow(dev),
		    "%s has %u bits, so its facts need \"max_rate\"", dev->name, dev->width);
	dev->slices = number_or(&dev->sysfs, "caps/slices", model->info.slices);
	add_events(dev, &facts);
	add_invalid_terms(dev, &facts);
	add_filters(dev, &facts);
	free(facts.at);
}
