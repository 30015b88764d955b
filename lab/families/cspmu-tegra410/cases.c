// SPDX-License-Identifier: GPL-2.0-only
/* NVIDIA Tegra410: the PCIe PMU has one requester filter for all its counters. */
#include <errno.h>

#include "../cspmu-grace/routes.h"

#define REQUESTER "src_bdf=0x2709,src_bdf_en=1"

const struct routes tegra410_routes[] = {
	{ "t410-ucf", 1, 3, 4, 0xf07,
	  .source_terms = { "src_loc_noncpu", "src_loc_cpu", "src_rem" },
	  .destination_terms = { "dst_loc_cmem", "dst_loc_gmem", "dst_loc_other", "dst_rem" } },
	{ "t410-pcie", 8, 1, 5, 0xff, .port_mask = "src_rp_mask",
	  .destination_terms = { "dst_loc_cmem", "dst_loc_gmem", "dst_loc_pcie_p2p",
				 "dst_loc_pcie_cxl", "dst_rem" } },
	{ }
};

static void requester_in_groups(struct device *dev)
{
	static const char *const refused[] = { "src_bdf=0x108,src_bdf_en=1", "src_rp_mask=1" };
	struct tally group[3];

	group[0] = tally_open(dev, nvidia_event(dev, 0, REQUESTER), NO_GROUP);
	group[1] = tally_open(dev, nvidia_event(dev, 1, REQUESTER ",dst_loc_cmem"), group[0].fd);
	group[2] = tally_open(dev, dev->fixed.at[0], group[0].fd);
	for (unsigned int i = 0; i < ARRAY_SIZE(refused); i++) {
		struct event event = nvidia_event(dev, 2, refused[i]);

		CHECK_EQ(device_try_open(dev, &event, group[0].fd, 0), -EINVAL);
	}

	for (unsigned int i = 0; i < 2; i++) {
		device_inject(dev, &group[i].event, 1000);
		group[i].event.traffic.bdf = 0x2709;
	}
	for (unsigned int i = 0; i < ARRAY_SIZE(group); i++)
		tally_inject(&group[i], 10 + i);
	tally_check(group, ARRAY_SIZE(group));
}

/* Each requester sends its own power of 2^20, so a count shows whose traffic it holds. */
static void requesters_take_turns(struct device *dev)
{
	static const char *const terms[] = { REQUESTER, "src_bdf=0x108,src_bdf_en=1", "" };
	const uint64_t first = 1, second = 1ULL << 20, third = 1ULL << 40;
	uint64_t deadline = now_ns() + PATIENCE_NS, counts[3] = { };
	int fds[ARRAY_SIZE(terms)];

	for (unsigned int i = 0; i < ARRAY_SIZE(terms); i++) {
		struct event event = nvidia_event(dev, 1, terms[i]);

		fds[i] = device_open(dev, &event, NO_GROUP, 0);
	}
	for (int round = 0; round < 50 || !counts[0] || !counts[1] || counts[2] < third; round++) {
		REQUIRE_MSG(now_ns() < deadline || round < 50, "an event never had its turn");
		model_inject_traffic(dev->model,
				     MODEL_TRAFFIC(.event = 1, .count = first, .bdf = 0x2709));
		model_inject_traffic(dev->model,
				     MODEL_TRAFFIC(.event = 1, .count = second, .bdf = 0x108));
		model_inject_traffic(dev->model, MODEL_TRAFFIC(.event = 1, .count = third));
		for (unsigned int i = 0; i < ARRAY_SIZE(terms); i++)
			counts[i] = event_count(fds[i]);
		sleep_ms(3);
	}
	CHECK(counts[0] < second);
	CHECK(counts[1] % second == 0 && counts[1] < third);
	CHECK(counts[2] >= third);
}

static bool is_pcie(const struct device *dev)
{
	return is_variant(dev, "t410-pcie");
}

static const struct device_case cases[] = {
	{ "K6 a group has one requester", requester_in_groups, is_pcie },
	{ "K6 different requesters take turns", requesters_take_turns, is_pcie },
	{ }
};

FAMILY_CASES("nvidia", cases)
