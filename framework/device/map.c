// SPDX-License-Identifier: GPL-2.0-only
/* Checking, claiming and mapping a device's registers. */
#include "device.h"

struct geometry {
	const char *name;
	u32 count, pitch, size;
};

static int read_slices(struct geometry *slices, const struct mpmu_desc *desc, struct device *dev)
{
	const struct mpmu_slices *names = &desc->slices;

	if (mpmu_read_property(dev, names->count, &slices->count) ||
	    mpmu_read_property(dev, names->pitch, &slices->pitch) ||
	    mpmu_read_property(dev, names->size, &slices->size))
		return -ENXIO;
	if (slices->size < desc->window)
		return mpmu_refuse(dev, "%s is %#x, but the registers take %#x", names->size,
				   slices->size, desc->window);
	if (slices->pitch < slices->size || !IS_ALIGNED(slices->pitch, 8))
		return mpmu_refuse(dev, "%s is %#x: unaligned, or less than the %#x of %s",
				   names->pitch, slices->pitch, slices->size, names->size);
	return 0;
}

/* Only the pages in use are claimed: the rest of the range may be another driver's. */
static int map_range(struct mpmu_device *device, unsigned int nr, const struct geometry *slices,
		     void __iomem **pages)
{
	u64 needed = (u64)(slices->count - 1) * slices->pitch + slices->size;
	const struct mpmu_child *child = device->child;
	const struct resource *range = child ?
		&(struct resource){ child->address, child->address + child->size - 1 } :
		platform_get_resource(device->pdev, IORESOURCE_MEM, nr);
	struct device *dev = &device->pdev->dev;

	if (!IS_ALIGNED(range->start, 8))
		return mpmu_refuse(dev, "memory range %pR is unaligned", range);
	if (range->end < range->start || resource_size(range) < needed)
		return mpmu_refuse(dev, "memory range %pR is too short: %s %u x %#x takes %#llx",
				   range, slices->name, slices->count, slices->pitch, needed);
	device->address = nr ? device->address : range->start;
	for (u64 i = 0, start = range->start; i < slices->count; i++, start += slices->pitch) {
		if (!child && !devm_request_mem_region(dev, start, slices->size, dev_name(dev)))
			return mpmu_refuse(dev, "memory at %#llx is in use", start);
		pages[i] = child ? child->base + (start - range->start) :
				   devm_ioremap(dev, start, device->probe.desc->window);
		if (!pages[i])
			return mpmu_refuse(dev, "memory at %#llx cannot be mapped", start);
	}
	return 0;
}

/* Map @page in every slice. */
int mpmu_map(struct mpmu_device *device, unsigned int page)
{
	const struct mpmu_desc *desc = device->probe.desc;
	struct device *dev = device->probe.dev;
	struct geometry slices = { desc->slices.count ?: "pages", 1, desc->window, desc->window };
	unsigned int ranges = desc->slices.ranges ? device->probe.nr_ranges : 1;
	struct mpmu *pmu = &device->pmu;
	int ret;

	if (page >= device->probe.nr_ranges)
		return mpmu_refuse(dev, "firmware gives no memory range for page %u", page);
	if (desc->slices.count && read_slices(&slices, desc, dev))
		return -ENXIO;
	if (!slices.count || slices.count > MPMU_MAX_SLICES / ranges)
		return mpmu_refuse(dev, "%s is %llu, not 1 to %d", slices.name,
				   (u64)ranges * slices.count, MPMU_MAX_SLICES);

	pmu->nr_slices = ranges * slices.count;
	pmu->pages[page] = devm_kcalloc(&device->pdev->dev, pmu->nr_slices, sizeof(void *),
					GFP_KERNEL);
	ret = pmu->pages[page] ? 0 : -ENOMEM;
	for (unsigned int i = 0; i < ranges && !ret; i++)
		ret = map_range(device, page + i, &slices, pmu->pages[page] + i * slices.count);
	return ret;
}
