// SPDX-License-Identifier: GPL-2.0-only
/* Events that must not open: the errno, and the reason that the driver logs. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "counting.h"
#include "klog.h"

#define TRACEPOINT TRACING "events/mmio_pmu/mmio_pmu_refused/enable"
#define PREFIX "mmio_pmu_refused: "
#define CGROUPS "/tmp/cgroups"
#define NO_SUCH_TYPE 0x7fff
#define NOBODY 65534

/* An attempt gives what the open did, or this if the device or kernel has no such mistake. */
#define NOT_POSSIBLE INT_MIN

static struct perf_event_attr valid_attr(const struct device *dev)
{
	return event_attr(dev->type, device_nth(dev, 0)->config, EVENT_DISABLED);
}

static int try_attr(const struct device *dev, const struct perf_event_attr *attr)
{
	return event_try_open(attr, -1, pmu_owner(dev->name), NO_GROUP, 0);
}

static int try_period(const struct device *dev)
{
	struct perf_event_attr attr = valid_attr(dev);

	attr.sample_period = 1000;
	return try_attr(dev, &attr);
}

static int try_frequency(const struct device *dev)
{
	struct perf_event_attr attr = valid_attr(dev);

	attr.freq = 1;
	attr.sample_freq = 10;
	return try_attr(dev, &attr);
}

static int try_task(const struct device *dev)
{
	struct perf_event_attr attr = valid_attr(dev);

	return event_try_open(&attr, 0, -1, NO_GROUP, 0);
}

static int try_task_on_cpu(const struct device *dev)
{
	struct perf_event_attr attr = valid_attr(dev);

	return event_try_open(&attr, 0, pmu_owner(dev->name), NO_GROUP, 0);
}

static int try_user_only(const struct device *dev)
{
	struct perf_event_attr attr = valid_attr(dev);

	attr.exclude_kernel = 1;
	return try_attr(dev, &attr);
}

static int try_host_only(const struct device *dev)
{
	struct perf_event_attr attr = valid_attr(dev);

	attr.exclude_guest = 1;
	return try_attr(dev, &attr);
}

static int try_stray_bit(const struct device *dev)
{
	struct perf_event_attr attr = valid_attr(dev);

	if (device_format_bits(dev).word[2] >> 63)
		return NOT_POSSIBLE;
	attr.config2 |= 1ULL << 63;
	return try_attr(dev, &attr);
}

/* config3 and config4 are newer than some kernels, and than these headers. */
static int try_later_word(const struct device *dev, unsigned int nth)
{
	union {
		struct perf_event_attr attr;
		uint64_t words[PERF_ATTR_SIZE_VER7 / 8 + 2];
	} big = { .words = { } };
	int ret;

	big.attr = valid_attr(dev);
	big.attr.size = sizeof(big);
	big.words[PERF_ATTR_SIZE_VER7 / 8 + nth] = 1;
	ret = try_attr(dev, &big.attr);
	return ret == -E2BIG ? NOT_POSSIBLE : ret;
}

static int try_config3(const struct device *dev)
{
	if (device_format_bits(dev).word[3] & 1)
		return NOT_POSSIBLE;
	return try_later_word(dev, 0);
}

static int try_config4(const struct device *dev)
{
	return try_later_word(dev, 1);
}

static int try_terms(const struct device *dev, const char *terms)
{
	struct event event = device_event(dev, 0, "%s", terms);

	return device_try_open(dev, &event, NO_GROUP, EVENT_DISABLED);
}

static int try_invalid_terms(const struct device *dev)
{
	return dev->invalid[0] ? try_terms(dev, dev->invalid[0]) : NOT_POSSIBLE;
}

static int try_missing_slice(const struct device *dev)
{
	if (!has_slice_terms(dev))
		return NOT_POSSIBLE;
	return try_terms(dev, text("%s,slice=%u,slice_en=1", device_nth(dev, 0)->terms,
				   dev->slices));
}

static int try_slice_alone(const struct device *dev)
{
	if (!has_slice_terms(dev))
		return NOT_POSSIBLE;
	return try_terms(dev, text("%s,slice=1", device_nth(dev, 0)->terms));
}

static int try_large_group(const struct device *dev)
{
	int fds[MAX_EVENTS];

	if (!is_programmable(dev))
		return NOT_POSSIBLE;
	full_set_group(dev, fds);
	return device_try_open(dev, device_nth(dev, dev->counters), fds[0], 0);
}

static int try_foreign_leader(const struct device *dev)
{
	const struct device *other = device_next(dev) ?: device_at(0);

	if (other == dev)
		return NOT_POSSIBLE;
	return device_try_open(dev, device_nth(dev, 0),
			       device_open(other, device_nth(other, 0), NO_GROUP, EVENT_DISABLED),
			       0);
}

static int try_pair(const struct device *dev, struct event leader, struct event member)
{
	return device_try_open(dev, &member, device_open(dev, &leader, NO_GROUP, EVENT_DISABLED),
			       0);
}

static int try_filter_conflict(const struct device *dev)
{
	const struct filter *filter = first_shared_filter(dev);

	if (!filter)
		return NOT_POSSIBLE;
	return try_pair(dev, device_filtered(dev, filter, 0), device_filtered(dev, filter + 1, 0));
}

/* As perf stat -C does, which would add the two counts up. */
static int try_second_cpu(const struct device *dev)
{
	struct perf_event_attr attr = valid_attr(dev);

	REQUIRE(event_try_open(&attr, -1, 0, NO_GROUP, 0) >= 0);
	return event_try_open(&attr, -1, 1, NO_GROUP, 0);
}

/* Last, as the parameter stays set until the case ends. */
static int try_strict_group(const struct device *dev)
{
	if (dev->atomic_groups || drivers_in_tree())
		return NOT_POSSIBLE;
	file_override(PARAMETERS "/strict_groups", "1");
	return try_pair(dev, *device_nth(dev, 0), *device_nth(dev, 1));
}

static const struct mistake {
	const char *name;
	int (*attempt)(const struct device *dev);
	int error;
	const char *word;	/* that the message holds; mistakes with the same word are alike */
} mistakes[] = {
	{ "a sample period", try_period, EOPNOTSUPP, "sampl" },
	{ "a sample frequency", try_frequency, EOPNOTSUPP, "sampl" },
	{ "a task", try_task, EINVAL, "task" },
	{ "a task on one CPU", try_task_on_cpu, EINVAL, "task" },
	{ "exclude_kernel", try_user_only, EINVAL, "exclu" },
	{ "exclude_guest", try_host_only, EINVAL, "exclu" },
	{ "a stray bit", try_stray_bit, EINVAL, "config" },
	{ "config3", try_config3, EINVAL, "config" },
	{ "config4", try_config4, EINVAL, "config" },
	{ "invalid terms", try_invalid_terms, EINVAL, "" },
	{ "a slice beyond the last", try_missing_slice, EINVAL, "caps/slices" },
	{ "slice without slice_en", try_slice_alone, EINVAL, "slice_en" },
	{ "too large a group", try_large_group, EINVAL, "counters" },
	{ "another PMU's group", try_foreign_leader, EINVAL, "PMU" },
	{ "conflicting filters", try_filter_conflict, EINVAL, "filter" },
	{ "a second CPU", try_second_cpu, EINVAL, "another CPU" },
	{ "a skewed group", try_strict_group, EINVAL, "strict_groups" },
};

/* Returns whether the mistake could be made. */
static bool check_refused(const struct device *dev, const struct mistake *mistake)
{
	int ret = mistake->attempt(dev);

	event_close_all();
	if (ret == NOT_POSSIBLE)
		return false;
	CHECK_MSG(ret == -mistake->error, "%s gives %d, not %d", mistake->name, ret,
		  -mistake->error);
	return true;
}

static void errno_and_silence(struct device *dev)
{
	const char *message;

	klog_skip();
	for (unsigned int i = 0; i < ARRAY_SIZE(mistakes); i++)
		check_refused(dev, &mistakes[i]);
	message = klog_next("refused") ?: "";
	CHECK_STR(message, "");
}

static void stop_tracing(void *unused)
{
	(void)unused;
	CHECK_EQ(file_write(TRACEPOINT, "0"), 0);
}

/* Take the refusals that were traced since the last call; NULL if there is none. */
static const char *take_trace(void)
{
	static char text[1024];
	int fd = open(TRACING "trace_pipe", O_RDONLY | O_NONBLOCK);
	ssize_t length = read(fd, text, sizeof(text) - 1);

	close(fd);
	text[length > 0 ? length : 0] = '\0';
	return strstr(text, PREFIX);
}

static void each_has_its_message(struct device *dev)
{
	char reasons[ARRAY_SIZE(mistakes)][200] = { };

	ktap_defer(stop_tracing, NULL);
	REQUIRE(!file_write(TRACEPOINT, "1"));
	for (unsigned int i = 0; i < ARRAY_SIZE(mistakes); i++) {
		const struct mistake *mistake = &mistakes[i];
		const char *message;

		take_trace();
		if (!check_refused(dev, mistake))
			continue;
		message = take_trace();
		if (!CHECK_MSG(message, "nothing is traced for %s", mistake->name))
			continue;
		snprintf(reasons[i], sizeof(reasons[i]), "%s", message);
		CHECK_MSG(strstr(reasons[i], mistake->word), "%s: %s", mistake->name, reasons[i]);
		CHECK_MSG(!strstr(message + 1, PREFIX), "%s is traced twice", mistake->name);

		for (unsigned int j = 0; j < i; j++)
			CHECK_MSG(strcmp(reasons[i], reasons[j]) ||
				  !strcmp(mistake->word, mistakes[j].word),
				  "%s and %s get one message", mistake->name, mistakes[j].name);
	}
}

static void every_stray_bit(struct device *dev)
{
	struct config known = device_format_bits(dev);
	unsigned int words = kernel_has_config3() ? 4 : 3;

	for (unsigned int bit = 0; bit < 64 * words; bit++) {
		struct config config = device_nth(dev, 0)->config;
		int ret;

		if (known.word[bit / 64] >> bit % 64 & 1)
			continue;
		config.word[bit / 64] |= 1ULL << bit % 64;
		ret = event_try_config(dev->type, config, EVENT_DISABLED, 0, NO_GROUP);
		CHECK_MSG(ret == -EINVAL, "bit %u of word %u is not refused", bit % 64, bit / 64);
	}
}

static bool has_invalid_terms(const struct device *dev)
{
	return dev->invalid[0];
}

static void every_invalid_term(struct device *dev)
{
	for (const char *const *terms = dev->invalid; *terms; terms++)
		CHECK_MSG(try_terms(dev, *terms) == -EINVAL, "%s is not refused", *terms);
}

static void cgroup(struct device *dev)
{
	struct config dummy = { { PERF_COUNT_SW_DUMMY } };
	struct perf_event_attr software = event_attr(PERF_TYPE_SOFTWARE, dummy, EVENT_DISABLED);
	struct perf_event_attr attr = valid_attr(dev);
	int cpu = pmu_owner(dev->name), root;

	if (!mkdir(CGROUPS, 0755))
		REQUIRE(!mount("none", CGROUPS, "cgroup2", 0, NULL));
	root = open(CGROUPS, O_RDONLY);
	CHECK(event_try_open(&software, root, cpu, NO_GROUP, PERF_FLAG_PID_CGROUP) >= 0);
	count_accesses_from_here(dev);
	CHECK_EQ(event_try_open(&attr, root, cpu, NO_GROUP, PERF_FLAG_PID_CGROUP), -EINVAL);
	CHECK_EQ(accesses(dev), 0);
	close(root);
}

/* Returns the errno of an open by a user without privileges. */
static int try_as_nobody(const struct device *dev)
{
	struct perf_event_attr attr = valid_attr(dev);
	pid_t child = fork();
	int status;

	if (!child)
		_exit(setuid(NOBODY) ? 0 : -try_attr(dev, &attr));
	REQUIRE(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status));
	return WEXITSTATUS(status);
}

/* perf checks these only after the driver has taken the event. */
static void by_perf_touches_nothing(struct device *dev)
{
	struct perf_event_attr attr = valid_attr(dev);
	int leader = event_open_software(pmu_owner(dev->name), 0);

	count_accesses_from_here(dev);
	file_override("/proc/sys/kernel/perf_event_paranoid", "1");
	CHECK_EQ(try_as_nobody(dev), EACCES);
	CHECK_EQ(accesses(dev), 0);

	/* Only a leader can be pinned. */
	attr.pinned = 1;
	CHECK_EQ(event_try_open(&attr, -1, pmu_owner(dev->name), leader, 0), -EINVAL);
	CHECK_EQ(accesses(dev), 0);
}

static void check_not_taken(const struct device *dev, int type, struct config config)
{
	struct perf_event_attr attr = event_attr(type, config, 0);
	/* The CPU's PMU comes first, and gives this for a generic event that does not exist. */
	bool is_unknown = type == PERF_TYPE_HARDWARE && config.word[0] >= PERF_COUNT_HW_MAX;
	int ret = try_attr(dev, &attr);

	CHECK_MSG(ret == -ENOENT || (type != NO_SUCH_TYPE && ret >= 0) ||
		  (is_unknown && ret == -EINVAL),
		  "type %d with config %#lx gives %d", type, config.word[0], ret);
	event_close_all();
}

/* The kernel offers an event of no known type to each PMU, so try configs that suit this one. */
static void events_of_others(struct device *dev)
{
	static const int types[] = { PERF_TYPE_HARDWARE, PERF_TYPE_RAW, NO_SUCH_TYPE };
	const struct event *last = device_nth(dev, device_event_count(dev) - 1);

	model_clear_stats(dev->model);
	for (unsigned int i = 0; i < ARRAY_SIZE(types); i++) {
		check_not_taken(dev, types[i], device_nth(dev, 1)->config);
		check_not_taken(dev, types[i], last->config);
	}
	CHECK_EQ(accesses(dev), 0);
}

const struct device_case refusal_cases[] = {
	{ "refusal.errno_and_silence", errno_and_silence, is_ours },
	{ "refusal.each_has_its_message", each_has_its_message, is_ours_and_first },
	{ "refusal.every_stray_bit", every_stray_bit, is_ours },
	{ "refusal.every_invalid_term", every_invalid_term, has_invalid_terms },
	{ "refusal.cgroup", cgroup, device_is_first_of_its_shape },
	{ "refusal.by_perf_touches_nothing", by_perf_touches_nothing, is_ours },
	{ "refusal.events_of_others", events_of_others, NULL },
	{ }
};
