// SPDX-License-Identifier: GPL-2.0-only
/* Checking, claiming and mapping a device's registers. */
#include <linux/ioport.h>

#include "device.h"

struct geometry {
	u32 count, pitch, size;
};

static int read_slices(struct geometry *slices, const struct mpmu_desc *desc, struct device *dev)
{
	const struct mpmu_slices *names = &desc->slices;

	if (mpmu_read_property(dev, names->count, &slices->count) ||
	    mpmu_read_property(dev, names->pitch, &slices->pitch) ||
	    mpmu_read_property(dev, names->size, &slices->size))
		return -ENXIO;
	if (!slices->count || slices->count > MPMU_MAX_SLICES)
		return mpmu_refuse(dev, "%s is %u, not 1 to %d", names->count, slices->count,
				   MPMU_MAX_SLICES);
	if (slices->size < desc->window)
		return mpmu_refuse(dev, "%s is %#x, but the registers take %#x", names->size,
				   slices->size, desc->window);
	if (slices->pitch < slices->size || !IS_ALIGNED(slices->pitch, 8))
		return mpmu_refuse(dev, "%s is %#x: unaligned, or less than the %#x of %s",
				   names->pitch, slices->pitch, slices->size, names->size);
	return 0;
}

static int check_range(struct device *dev, const struct resource *range,
		       const struct geometry *slices, const struct mpmu_desc *desc)
{
	u64 needed = (u64)(slices->count - 1) * slices->pitch + slices->size;

	if (!IS_ALIGNED(range->start, 8))
		return mpmu_refuse(dev, "memory range %pR is unaligned", range);
	if (range->end >= range->start && resource_size(range) >= needed)
		return 0;
	if (desc->slices.count)
		return mpmu_refuse(dev, "memory range %pR is too short for %s %u at %#x apart",
				   range, desc->slices.count, slices->count, slices->pitch);
	return mpmu_refuse(dev, "memory range %pR is too short: the registers take %#llx", range,
			   needed);
}

/* Only the pages in use are claimed: the rest of the range may be another driver's. */
static int map_range(struct mpmu_device *device, struct platform_device *pdev, unsigned int nr,
		     const struct geometry *slices, const struct mpmu_desc *desc,
		     void __iomem **pages)
{
	const struct resource *range = platform_get_resource(pdev, IORESOURCE_MEM, nr);
	struct mpmu_child *child = device->child;
	struct device *dev = &pdev->dev;
	struct resource given = { .flags = IORESOURCE_MEM };

	if (child) {
		given.start = child->address;
		given.end = child->address + child->size - 1;
		range = &given;
	}
	if (check_range(dev, range, slices, desc))
		return -ENXIO;
	if (!nr)
		device->address = range->start;

	for (u32 i = 0; i < slices->count; i++) {
		resource_size_t start = range->start + (u64)i * slices->pitch;

		if (!child && !devm_request_mem_region(dev, start, slices->size, dev_name(dev)))
			return mpmu_refuse(dev, "memory at %#llx is in use", (u64)start);
		pages[i] = child ? child->base + (start - range->start) :
				   devm_ioremap(dev, start, desc->window);
		if (!pages[i])
			return mpmu_refuse(dev, "memory at %#llx cannot be mapped", (u64)start);
	}
	return 0;
}

/* Map @page in every slice. */
int mpmu_map(struct mpmu_device *device, struct platform_device *pdev,
	     const struct mpmu_probe *probe, unsigned int page)
{
	const struct mpmu_desc *desc = probe->desc;
	struct mpmu *pmu = &device->pmu;
	struct geometry slices = { .count = 1, .size = desc->window };
	unsigned int ranges = desc->slices.ranges ? probe->nr_ranges : 1;
	void __iomem **pages;
	int ret = 0;

	if (!probe->nr_ranges)
		return mpmu_refuse(probe->dev, "firmware gives no memory range");
	if (page >= probe->nr_ranges)
		return mpmu_refuse(probe->dev, "%u memory ranges are too few: a bank needs %u",
				   probe->nr_ranges, page + 1);
	if (desc->slices.count && read_slices(&slices, desc, probe->dev))
		return -ENXIO;
	pmu->nr_slices = ranges * slices.count;
	if (pmu->nr_slices > MPMU_MAX_SLICES)
		return mpmu_refuse(probe->dev, "%u slices are too many", pmu->nr_slices);

	pages = devm_kcalloc(&pdev->dev, pmu->nr_slices, sizeof(*pages), GFP_KERNEL);
	if (!pages)
		return -ENOMEM;
	pmu->pages[page] = pages;
	for (unsigned int i = 0; i < ranges && !ret; i++)
		ret = map_range(device, pdev, page + i, &slices, desc, pages + i * slices.count);
	return ret;
}
