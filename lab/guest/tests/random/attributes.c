// SPDX-License-Identifier: GPL-2.0-only
/* Arbitrary values of struct perf_event_attr, made by damaging a valid one. */
#include <errno.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

#include "random.h"

#define WORD_OF(member) (offsetof(struct perf_event_attr, member) / 8)
/* The bit fields have no address. */
#define FLAGS_WORD (WORD_OF(read_format) + 1)
#define KNOWN_FLAGS 38
/* config3 and config4 follow what these headers describe. */
#define FIRST_LATER_WORD (PERF_ATTR_SIZE_VER7 / 8)
#define WORDS (FIRST_LATER_WORD + 2)

union raw_attr {
	struct perf_event_attr attr;
	uint64_t words[WORDS];
};

static uint64_t damaged(uint64_t word)
{
	switch (rng_below(6)) {
	case 0:
		return rng_bits();
	case 1:
		return rng_bits() >> rng_below(64);
	case 2:
		return UINT64_MAX >> rng_below(64);
	case 3:
		return word ^ 1ULL << rng_below(64);
	default:
		return word ^ 1ULL << rng_below(10);
	}
}

/* Word 0 holds the type and the size. Mostly aim at what reaches the driver. */
static void damage(union raw_attr *raw)
{
	static const unsigned int configs[] = {
		WORD_OF(config), WORD_OF(config1), WORD_OF(config2)
	};
	unsigned int word = rng_one_in(3) ? 1 + rng_below(WORDS - 1) : configs[rng_below(3)];

	if (rng_one_in(4))
		raw->words[FLAGS_WORD] ^= 1ULL << rng_below(KNOWN_FLAGS);
	else
		raw->words[word] = damaged(raw->words[word]);
}

static bool must_be_refused(const struct device *dev, const union raw_attr *raw)
{
	const struct perf_event_attr *attr = &raw->attr;
	struct config known = device_format_bits(dev);

	return attr->sample_period || attr->exclude_user || attr->exclude_kernel ||
	       attr->exclude_hv || attr->exclude_idle || attr->exclude_host ||
	       attr->exclude_guest || (attr->config & ~known.word[0]) ||
	       (attr->config1 & ~known.word[1]) || (attr->config2 & ~known.word[2]) ||
	       (raw->words[FIRST_LATER_WORD] & ~known.word[3]) || raw->words[FIRST_LATER_WORD + 1];
}

void try_arbitrary_attributes(const struct choices *choices)
{
	const struct device *dev = choices->dev;
	union raw_attr raw = { .words = { } };
	unsigned int size = rng_one_in(4) ? 8 + rng_below(WORDS - 7) : WORDS;
	int pid = rng_one_in(10) ? 0 : -1;
	int cpu = rng_one_in(10) ? -1 : (int)rng_below(5);
	struct config config = choices->at[rng_below(choices->count)].event.config;
	uint64_t values[8];
	int fd;

	raw.words[FIRST_LATER_WORD] = config.word[3];
	config.word[3] = 0;
	raw.attr = event_attr(dev->type, config, rng_below(2) ? EVENT_DISABLED : 0);
	for (unsigned int times = 1 + rng_below(3); times; times--)
		damage(&raw);
	raw.attr.size = size * 8;
	memset(raw.words + size, 0, sizeof(raw) - raw.attr.size);

	journal("arbitrary: config %#lx, config1 %#lx, flags %#lx", raw.attr.config,
		raw.attr.config1, raw.words[FLAGS_WORD]);
	fd = event_try_open(&raw.attr, pid, cpu, NO_GROUP, 0);
	if (fd < 0) {
		CHECK_MSG(fd == -EINVAL || fd == -EOPNOTSUPP || fd == -E2BIG || fd == -ENODEV ||
			  fd == -EOVERFLOW, "refused with %s", strerror(-fd));
		return;
	}
	CHECK_MSG(!must_be_refused(dev, &raw) && pid < 0 && cpu >= 0, "it was accepted");
	CHECK(read(fd, values, sizeof(values)) >= 0);
	event_close(fd);
}
