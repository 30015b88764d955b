// SPDX-License-Identifier: GPL-2.0-only
/* NVIDIA Grace and Tegra410 */
#include <string.h>

#include "device.h"

#define SPARE_EVENTS 4
#define FIRST_UNNAMED 0x200

static const struct event_name scf_names[] = {
	{ "bus_cycles", 0x1d },
	{ "scf_cache_allocate", 0xf0 },
	{ "scf_cache_refill", 0xf1 },
	{ "scf_cache", 0xf2 },
	{ "scf_cache_wb", 0xf3 },
	{ "socket_0_rd_data", 0x101 },
	{ "socket_1_rd_data", 0x102 },
	{ "socket_2_rd_data", 0x103 },
	{ "socket_3_rd_data", 0x104 },
	{ "socket_0_wb_data", 0x109 },
	{ "socket_1_wb_data", 0x10a },
	{ "socket_2_wb_data", 0x10b },
	{ "socket_3_wb_data", 0x10c },
	{ "socket_0_rd_outstanding", 0x115 },
	{ "socket_1_rd_outstanding", 0x116 },
	{ "socket_2_rd_outstanding", 0x117 },
	{ "socket_3_rd_outstanding", 0x118 },
	{ "socket_0_rd_access", 0x12d },
	{ "socket_1_rd_access", 0x12e },
	{ "socket_2_rd_access", 0x12f },
	{ "socket_3_rd_access", 0x130 },
	{ "socket_0_wb_access", 0x135 },
	{ "socket_1_wb_access", 0x136 },
	{ "socket_2_wb_access", 0x137 },
	{ "socket_3_wb_access", 0x138 },
	{ "socket_0_wr_access", 0x139 },
	{ "socket_1_wr_access", 0x13a },
	{ "socket_2_wr_access", 0x13b },
	{ "socket_3_wr_access", 0x13c },
	{ "gmem_rd_data", 0x16d },
	{ "gmem_rd_access", 0x16e },
	{ "gmem_rd_outstanding", 0x16f },
	{ "gmem_wb_data", 0x173 },
	{ "gmem_wb_access", 0x174 },
	{ "gmem_wr_data", 0x179 },
	{ "gmem_wr_access", 0x17b },
	{ "socket_0_wr_data", 0x17c },
	{ "socket_1_wr_data", 0x17d },
	{ "socket_2_wr_data", 0x17e },
	{ "socket_3_wr_data", 0x17f },
	{ "gmem_wr_total_bytes", 0x1a0 },
	{ "remote_socket_wr_total_bytes", 0x1a1 },
	{ "remote_socket_rd_data", 0x1a2 },
	{ "remote_socket_rd_outstanding", 0x1a3 },
	{ "remote_socket_rd_access", 0x1a4 },
	{ "cmem_rd_data", 0x1a5 },
	{ "cmem_rd_access", 0x1a6 },
	{ "cmem_rd_outstanding", 0x1a7 },
	{ "cmem_wb_data", 0x1ab },
	{ "cmem_wb_access", 0x1ac },
	{ "cmem_wr_data", 0x1b1 },
	{ "cmem_wr_access", 0x1ca },
	{ "cmem_wr_total_bytes", 0x1db },
	{ }
};

static const struct event_name link_names[] = {
	{ "rd_bytes_loc", 0x00 },
	{ "rd_bytes_rem", 0x01 },
	{ "wr_bytes_loc", 0x02 },
	{ "wr_bytes_rem", 0x03 },
	{ "total_bytes_loc", 0x04 },
	{ "total_bytes_rem", 0x05 },
	{ "rd_req_loc", 0x06 },
	{ "rd_req_rem", 0x07 },
	{ "wr_req_loc", 0x08 },
	{ "wr_req_rem", 0x09 },
	{ "total_req_loc", 0x0a },
	{ "total_req_rem", 0x0b },
	{ "rd_cum_outs_loc", 0x0c },
	{ "rd_cum_outs_rem", 0x0d },
	{ }
};

static const struct event_name ucf_names[] = {
	{ "bus_cycles", 0x1d },
	{ "slc_allocate", 0xf0 },
	{ "slc_wb", 0xf3 },
	{ "slc_refill_rd", 0x109 },
	{ "slc_refill_wr", 0x10a },
	{ "slc_access_rd", 0x111 },
	{ "slc_access_wr", 0x112 },
	{ "slc_bytes_rd", 0x113 },
	{ "slc_bytes_wr", 0x114 },
	{ "slc_hit_rd", 0x119 },
	{ "mem_access_rd", 0x121 },
	{ "mem_access_wr", 0x122 },
	{ "mem_bytes_rd", 0x123 },
	{ "mem_bytes_wr", 0x124 },
	{ "local_snoop", 0x180 },
	{ "ext_snp_access", 0x181 },
	{ "ext_snp_evict", 0x182 },
	{ "slc_access_dataless", 0x183 },
	{ "slc_access_atomic", 0x184 },
	{ }
};

static const struct event_name t410_pcie_names[] = {
	{ "rd_bytes", 0x00 },
	{ "wr_bytes", 0x01 },
	{ "rd_req", 0x02 },
	{ "wr_req", 0x03 },
	{ "rd_cum_outs", 0x04 },
	{ }
};

static const struct event_name no_names[1];

/* Terms are masks, and attributes are indexes. A field left at 0 includes everything. */
static const struct product {
	const char *variant;
	const struct event_name *names;
	struct format formats[9];
	struct filter filters[9];
} products[] = {
	{
		.variant = "scf",
		.names = scf_names,
	}, {
		"pcie", link_names, { { "root_port", "config1:0-9" } },
		{
			{ "root_port=1", 0, { .port = 0 }, { .port = 9 }, false },
			{ "root_port=0x204", 2, { .port = 9 }, { .port = 0 }, false },
		},
	}, {
		"c2c0", link_names, { { "port", "config1:0-1" } },
		{ { "port=1", 0, { .port = 0 }, { .port = 1 }, false } },
	}, {
		"c2c1", link_names, { { "port", "config1:0-1" } },
		{ { "port=2", 0, { .port = 1 }, { .port = 0 }, false } },
	}, {
		"cnvlink", link_names, { { "rem_socket", "config1:0-3" } },
		{ { "rem_socket=0xc", 0, { .port = 3 }, { .port = 1 }, false } },
	}, {
		"t410-ucf", ucf_names,
		{
			{ "src_loc_noncpu", "config1:0" },
			{ "src_loc_cpu", "config1:1" },
			{ "src_rem", "config1:2" },
			{ "dst_loc_cmem", "config1:8" },
			{ "dst_loc_gmem", "config1:9" },
			{ "dst_loc_other", "config1:10" },
			{ "dst_rem", "config1:11" },
		}, {
			{ "src_loc_cpu=1", 0, { .source = 1, .destination = 3 }, { }, false },
			{ "dst_rem=1", 2, { .source = 2, .destination = 3 }, { }, false },
			{ "src_rem=1,dst_loc_cmem=1", 4, { .source = 2 },
			  { .source = 2, .destination = 1 }, false },
		},
	}, {
		"t410-pcie", t410_pcie_names,
		{
			{ "src_rp_mask", "config1:0-7" },
			{ "src_bdf", "config1:8-23" },
			{ "src_bdf_en", "config1:24" },
			{ "dst_loc_cmem", "config2:0" },
			{ "dst_loc_gmem", "config2:1" },
			{ "dst_loc_pcie_p2p", "config2:2" },
			{ "dst_loc_pcie_cxl", "config2:3" },
			{ "dst_rem", "config2:4" },
		}, {
			{ "src_rp_mask=0x80", 0, { .port = 7, .destination = 4 }, { }, false },
			{ "dst_rem=1", 2, { .port = 7, .destination = 4 }, { }, false },
			{ "src_bdf=0x8709,src_bdf_en=1", 4, { .bdf = 0x8709 }, { .bdf = 9 }, true },
			{ "src_bdf=0,src_bdf_en=1", 6, { .bdf = 0 }, { .bdf = 1 }, true },
		},
	}, {
		"unknown", no_names,
		{ { "filter", "config1:0-31" }, { "filter2", "config2:0-31" } },
		{
			{ "filter=2", 0, { .source = 1, .destination = 31 }, { }, false },
			{ "filter2=2", 2, { .source = 31, .destination = 1 }, { }, false },
		},
	},
};

static const char *const t410_pcie_invalid[] = {
	"event=0x100000001",
	"event=1,src_rp_mask=1,src_bdf=0x100,src_bdf_en=1",
	NULL
};

static void describe_nvidia(struct device *dev)
{
	const struct product *product = products;

	while (strcmp(product->variant, dev->model->info.variant))
		REQUIRE(++product < products + ARRAY_SIZE(products));

	coresight_describe_common(dev);
	for (const struct format *format = product->formats; format->name; format++)
		device_add_format(dev, format->name, format->bits);
	dev->filters = product->filters;
	if (product->names == t410_pcie_names) {
		dev->shared_filters = "src_bdf src_bdf_en";
		dev->members_inherit = true;
		dev->invalid = t410_pcie_invalid;
	}

	device_add_names(dev, product->names, "event=0x%lx", &dev->programmed);
	for (uint64_t code = FIRST_UNNAMED; dev->programmed.count < dev->counters + SPARE_EVENTS;
	     code++)
		device_add_event(&dev->programmed, device_event(dev, code, "event=0x%lx", code));
	device_add_event(&dev->unnamed, device_event(dev, 0xffffffff, "event=0xffffffff"));
}

DEVICE_KIND("nvidia", describe_nvidia)
