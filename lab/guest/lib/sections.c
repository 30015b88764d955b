// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "event.h"
#include "ktap.h"
#include "sections.h"

#define FOLDERS "/etc/lab/"
#define BLANKS " \t"

struct section {
	const char *file;
	const char *place;
	const char *heading;
	struct line_list lines;
};

static struct section *sections;
static unsigned int section_count;

bool drivers_in_tree(void)
{
	return !strcmp(getenv("LAB_IN_TREE") ?: "0", "1");
}

static void add_line(struct line_list *lines, struct line line)
{
	lines->at = grow(lines->at, lines->count, sizeof(line));
	lines->at[lines->count++] = line;
}

static void add_section(const char *path, const char *place, char *heading)
{
	char *end = heading + strlen(heading) - 1;

	REQUIRE_MSG(*end == ']', "%s: a heading ends with ]", place);
	*end = '\0';
	sections = grow(sections, section_count, sizeof(*sections));
	sections[section_count++] = (struct section){ basename(path), place, heading + 1, { } };
}

static void parse_line(const char *place, char *rest)
{
	struct line line = { .place = place, .only_ours = *rest == '+' };

	if (*rest == (drivers_in_tree() ? '+' : '-'))
		return;
	rest += *rest == '+' || *rest == '-';
	line.key = strsep(&rest, BLANKS);
	line.value = rest ? rest + strspn(rest, BLANKS) : "";
	add_line(&sections[section_count - 1].lines, line);
}

static char *without_comment(char *line)
{
	char *end = strchrnul(line, '#');

	while (end > line && isspace(end[-1]))
		end--;
	*end = '\0';
	return line + strspn(line, BLANKS);
}

/* The lines point into the file's content, which is never freed. */
static void read_file(const char *path)
{
	unsigned int first_section = section_count;
	FILE *file = fopen(path, "r");
	char *rest = NULL;
	size_t size;

	REQUIRE_MSG(file && getdelim(&rest, &size, '\0', file) > 0, "%s is empty", path);
	fclose(file);
	for (unsigned int number = 1; rest; number++) {
		char *line = without_comment(strsep(&rest, "\n")), *place;

		if (!*line)
			continue;
		REQUIRE(asprintf(&place, "%s:%u", path + strlen(FOLDERS), number) > 0);
		if (*line == '[') {
			add_section(path, place, line);
			continue;
		}
		REQUIRE_MSG(section_count > first_section, "%s: a heading must come first", place);
		parse_line(place, line);
	}
}

static void read_files(void)
{
	static glob_t found;

	REQUIRE(!glob(FOLDERS "*/*/{sysfs,facts}", GLOB_BRACE, NULL, &found));
	for (size_t i = 0; i < found.gl_pathc; i++)
		read_file(found.gl_pathv[i]);
}

/* NULL if a heading cannot ask for it. */
static const char *property(const struct model_info *info, const char *name)
{
	if (!strcmp(name, "variant"))
		return info->variant;
	if (!strcmp(name, "pmu"))
		return info->pmu;
	if (!strcmp(name, "width"))
		return text("%u", info->width);
	if (!strcmp(name, "counters"))
		return text("%u", info->counters);
	if (!strcmp(name, "cycles"))
		return info->features & MODEL_HAS_CYCLES ? "on" : "off";
	if (!strcmp(name, "ext64"))
		return info->features & MODEL_HAS_EXT64 ? "on" : "off";
	if (!strcmp(name, "config3"))
		return kernel_has_config3() ? "on" : "off";
	return NULL;
}

/* @choices are shell patterns with bars between. */
static bool is_one_of(const char *value, char *choices)
{
	while (choices)
		if (!fnmatch(strsep(&choices, "|"), value, 0))
			return true;
	return false;
}

static bool is_about(const struct section *section, const struct model_info *info)
{
	char *rest = strdupa(section->heading), *choices;

	if (!is_one_of(info->kind, strsep(&rest, BLANKS)))
		return false;
	while (rest && (choices = strtok_r(rest, BLANKS, &rest))) {
		bool negated = strstr(choices, "!=");
		const char *name = strsep(&choices, "!=");
		const char *value = property(info, name);

		REQUIRE_MSG(value && choices, "%s: \"%s\" is no condition on a model",
			    section->place, name);
		if (is_one_of(value, choices + negated) == negated)
			return false;
	}
	return true;
}

struct line_list sections_select(const char *file, const struct model *model)
{
	struct line_list lines = { };

	if (!sections)
		read_files();
	for (const struct section *each = sections; each < sections + section_count; each++) {
		if (strcmp(each->file, file) || !is_about(each, &model->info))
			continue;
		for_each_line(line, &each->lines)
			add_line(&lines, *line);
	}
	return lines;
}

const struct line *line_find(const struct line_list *lines, const char *key)
{
	const struct line *found = NULL;

	for_each_line(line, lines)
		if (!strcmp(line->key, key))
			found = line;
	return found;
}
