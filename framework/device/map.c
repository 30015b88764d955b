// SPDX-License-Identifier: GPL-2.0-only
/* Checking, claiming and mapping a device's regions. */
#include "device.h"

/* The copies of a region within one memory range */
struct geometry {
	const char *count_name;		/* for messages */
	u32 count;
	u32 pitch;
	u32 offset;
	u32 claimed;			/* the bytes of each copy that are the PMU's */
	u32 mapped;			/* those of them that hold registers */
};

/* @nr is below mpmu_probe.nr_ranges. A child's one range is the part that its parent gives. */
static struct resource get_range(struct mpmu_device *device, unsigned int nr)
{
	/* BEGIN not in mainline */
	const struct mpmu_child *child = device->child;

	if (child) {
		struct resource range = DEFINE_RES_MEM(child->address, child->size);

		return range;
	}
	/* END not in mainline */
	return *platform_get_resource(device->pdev, IORESOURCE_MEM, nr);
}

/* Count the memory ranges, and note where the first begins. */
int mpmu_find_ranges(struct mpmu_device *device)
{
	struct mpmu_probe *probe = &device->probe;

	/* BEGIN not in mainline */
	if (device->child)
		probe->nr_ranges = 1;
	/* END not in mainline */
	while (platform_get_resource(device->pdev, IORESOURCE_MEM, probe->nr_ranges))
		probe->nr_ranges++;

	if (!probe->nr_ranges)
		return mpmu_refuse(probe->dev, "firmware gives no memory range for page 0");
	device->address = get_range(device, 0).start;
	return 0;
}

static int read_slice_properties(struct device *dev, const struct mpmu_slices *names,
				 struct geometry *geometry)
{
	if (mpmu_read_property(dev, names->count, &geometry->count) ||
	    mpmu_read_property(dev, names->pitch, &geometry->pitch) ||
	    mpmu_read_property(dev, names->size, &geometry->claimed))
		return -ENXIO;
	geometry->count_name = names->count;

	if (geometry->claimed < geometry->mapped)
		return mpmu_refuse(dev, "%s is %#x, but the registers take %#x", names->size,
				   geometry->claimed, geometry->mapped);
	if (geometry->pitch < geometry->claimed || !IS_ALIGNED(geometry->pitch, 8))
		return mpmu_refuse(dev, "%s is %#x: unaligned, or less than the %#x of %s",
				   names->pitch, geometry->pitch, geometry->claimed, names->size);
	return 0;
}

/* Only the bytes in use are claimed, as the rest of the range may be another driver's. */
static void __iomem *map_copy(struct mpmu_device *device, resource_size_t start,
			      const struct geometry *geometry)
{
	const struct mpmu_child *child = device->child; /* not in mainline */
	struct device *dev = &device->pdev->dev;
	void __iomem *base;

	/* BEGIN not in mainline */
	if (child)
		return child->base + (start - child->address);
	/* END not in mainline */

	if (!devm_request_mem_region(dev, start, geometry->claimed, dev_name(dev))) {
		dev_err(dev, "memory at %#llx is in use\n", (u64)start);
		return NULL;
	}
	base = devm_ioremap(dev, start, geometry->mapped);
	if (!base)
		dev_err(dev, "memory at %#llx cannot be mapped\n", (u64)start);
	return base;
}

static int map_range(struct mpmu_device *device, unsigned int nr, const struct geometry *geometry,
		     void __iomem **copies)
{
	u64 last = geometry->offset + (u64)(geometry->count - 1) * geometry->pitch;
	struct resource range = get_range(device, nr);
	struct device *dev = &device->pdev->dev;
	resource_size_t start = range.start + geometry->offset;

	if (!IS_ALIGNED(range.start, 8))
		return mpmu_refuse(dev, "memory range %pR is unaligned", &range);
	if (range.end < range.start || resource_size(&range) < last + geometry->claimed)
		return mpmu_refuse(dev, "memory range %pR is too short: %s %u x %#x takes %#llx",
				   &range, geometry->count_name, geometry->count, geometry->pitch,
				   last + geometry->claimed);

	for (unsigned int i = 0; i < geometry->count; i++, start += geometry->pitch) {
		copies[i] = map_copy(device, start, geometry);
		if (!copies[i])
			return -ENXIO;
	}
	return 0;
}

/* Each range from @first on is a slice, up to one that holds another region. */
static unsigned int count_slice_ranges(const struct mpmu_probe *probe, unsigned int first)
{
	unsigned int end = probe->nr_ranges;

	for (unsigned int nr = 1; nr < mpmu_nr_regions(probe->desc); nr++) {
		unsigned int range = mpmu_region(probe->desc, nr).range;

		if (range > first)
			end = min(end, range);
	}
	return end - first;
}

/* Map region @nr of mpmu_probe.desc, in every slice. */
int mpmu_map_region(struct mpmu_device *device, unsigned int nr, struct mpmu_mapping *mapping)
{
	struct mpmu_probe *probe = &device->probe;
	struct mpmu_region region = mpmu_region(probe->desc, nr);
	struct geometry geometry = {
		.count_name = "pages",
		.count = region.count ?: 1,
		.pitch = region.pitch ?: region.size,
		.offset = region.offset,
		.claimed = region.size,
		.mapped = region.size,
	};
	unsigned int nr_ranges = 1;
	u64 nr_copies;
	int ret;

	if (region.range >= probe->nr_ranges)
		return mpmu_refuse(probe->dev, "firmware gives no memory range for page %u", nr);

	if (region.role == MPMU_SLICES && probe->desc->slices.count) {
		ret = read_slice_properties(probe->dev, &probe->desc->slices, &geometry);
		if (ret)
			return ret;
	} else if (region.role == MPMU_SLICES && !region.count) {
		nr_ranges = count_slice_ranges(probe, region.range);
	}

	nr_copies = (u64)nr_ranges * geometry.count;
	if (!nr_copies || nr_copies > MPMU_MAX_SLICES)
		return mpmu_refuse(probe->dev, "%s is %llu, not 1 to %d", geometry.count_name,
				   nr_copies, MPMU_MAX_SLICES);

	mapping->size = region.size;
	mapping->nr_copies = nr_copies;
	mapping->copies = devm_kcalloc(&device->pdev->dev, nr_copies, sizeof(*mapping->copies),
				       GFP_KERNEL);
	if (!mapping->copies)
		return -ENOMEM;

	for (unsigned int i = 0; i < nr_ranges; i++) {
		ret = map_range(device, region.range + i, &geometry,
				mapping->copies + i * geometry.count);
		if (ret)
			return ret;
	}
	return 0;
}

/* @first is region 0, if its copies are mapped already. */
int mpmu_map_regions(struct mpmu_device *device, const struct mpmu_mapping *first)
{
	const struct mpmu_desc *desc = device->probe.desc;
	unsigned int nr_regions = mpmu_nr_regions(desc);
	struct mpmu_mapping *regions;
	int ret;

	/* Not devm memory, as sysfs shows the number of slices until the PMU is unregistered. */
	regions = kcalloc(nr_regions, sizeof(*regions), GFP_KERNEL);
	if (!regions)
		return -ENOMEM;
	device->pmu.regions = regions;
	regions[0] = *first;

	for (unsigned int nr = first->copies ? 1 : 0; nr < nr_regions; nr++) {
		if (nr == 1 && desc->two_pages && device->probe.nr_ranges == 1) {
			regions[1] = regions[0];
			continue;
		}

		ret = mpmu_map_region(device, nr, &regions[nr]);
		if (ret)
			return ret;
		if (mpmu_region(desc, nr).role == MPMU_BROADCAST)
			regions[0].broadcast = regions[nr].copies[0];
	}
	return 0;
}

/* BEGIN not in mainline */
u32 mpmu_probe_read(struct mpmu_probe *probe, u32 offset)
{
	struct mpmu_device *device = container_of(probe, struct mpmu_device, probe);
	struct resource range = get_range(device, 0);
	void __iomem *addr;
	u32 value;

	if (!IS_ALIGNED(offset, sizeof(value)) ||
	    (u64)offset + sizeof(value) > resource_size(&range))
		return U32_MAX;
	if (device->child)
		return readl(device->child->base + offset);

	addr = ioremap(range.start + offset, sizeof(value));
	if (!addr)
		return U32_MAX;
	value = readl(addr);
	iounmap(addr);
	return value;
}
EXPORT_SYMBOL_GPL(mpmu_probe_read);
/* END not in mainline */
