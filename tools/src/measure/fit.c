// SPDX-License-Identifier: GPL-2.0-only
/*
 * Puts events into perf groups. A group takes one system call to read, and perf rotates groups
 * until one does not fit, so the fewest and fullest groups are best.
 */
#include <errno.h>

#include "measure/source.h"

/* A sweep can have a thousand groups, and each try costs system calls. */
#define GROUPS_TRIED	8
#define MOST_MEMBERS	64

/* Gives the parts the events of the group, if it has them all. */
static bool share(struct group *group, struct part **parts, size_t len)
{
	for (size_t i = 0; i < len; i++)
		if (!group_find(group, parts[i]->encoding))
			return false;
	for (size_t i = 0; i < len; i++)
		parts[i]->event = group_find(group, parts[i]->encoding);
	group->used = true;
	return true;
}

static bool share_any(const struct source *source, struct part **parts, size_t len)
{
	struct group *group;

	vec_for_each(group, &source->groups)
		if (share(group, parts, len))
			return true;
	return false;
}

/* Adds the events that the group lacks, if it can run with all of them. */
static bool extend(struct group *group, struct part **parts, size_t len)
{
	size_t before = group->events.len;
	bool fits = !group->started && !group->alone && before + len <= MOST_MEMBERS;

	for (size_t i = 0; i < len && fits; i++)
		fits = group_find(group, parts[i]->encoding) ||
		       group_add(group, parts[i]->encoding);
	if (fits && group_can_run(group)) {
		group->joined = true;
		return true;
	}
	while (group->events.len > before)
		group_drop_last(group);
	return false;
}

static bool join_any(const struct source *source, struct part **parts, size_t len)
{
	const struct vec *groups = &source->groups;
	size_t first = groups->len > GROUPS_TRIED ? groups->len - GROUPS_TRIED : 0;

	for (size_t i = first; i < groups->len; i++)
		if (extend(groups->at[i], parts, len))
			return share(groups->at[i], parts, len);
	return false;
}

/* Opens a group for as many parts as fit, and returns how many; with 0, errno says why. */
static size_t open_group(struct source *source, struct part **parts, size_t len)
{
	struct group *group = group_new(source);
	bool try_each = false;
	size_t taken;

	for (taken = 0; taken < len; taken++) {
		const struct encoding *encoding = parts[taken]->encoding;

		if (group_find(group, encoding))
			continue;
		if (!group_add(group, encoding))
			break;
		/*
		 * Our drivers refuse what can never run. And if the leader cannot run alone,
		 * others have the counters, so trying is in vain.
		 */
		if (!taken) {
			try_each = len > 1 && !pmu_cap(source->pmu, "counters") &&
				   group_can_run(group);
		} else if (try_each && !group_can_run(group)) {
			group_drop_last(group);
			break;
		}
	}
	/* A row that has to be cut may be cut as an earlier one was. */
	if (!taken || (taken < len && share_any(source, parts, taken))) {
		group_free(group);
		return taken;
	}
	group->alone = parts[0]->alone;
	share(group, parts, taken);
	vec_add(&source->groups, group);
	return taken;
}

int source_fit(struct source *source, const struct vec *wanted)
{
	struct part **parts = (struct part **)wanted->at;
	size_t len;

	for (size_t done = 0; done < wanted->len; done += len) {
		len = parts[done]->alone ? 1 : wanted->len - done;
		if (share_any(source, parts + done, len))
			continue;
		if (!source_get_ready(source))
			return -ENODEV;
		if (!parts[done]->alone && join_any(source, parts + done, len))
			continue;
		len = open_group(source, parts + done, len);
		if (!len)
			return -errno;
	}
	return 0;
}
