// SPDX-License-Identifier: GPL-2.0-only
/* Whether to take a device, and with which table. No register is touched. */
#include "device.h"

static char *requested[64];
module_param_array_named(bind, requested, charp, NULL, 0444);
MODULE_PARM_DESC(bind, "Devices, or ACPI IDs, to take although their table asks for consent");

/* Tell our device from others with its ACPI ID. */
static bool is_ours(struct device *dev, const struct mpmu_desc *desc)
{
	const struct of_device_id *id = dev->driver->of_match_table;
	const struct mpmu_slices *slices = &desc->slices;

	if (device_property_present(dev, "compatible")) {
		for (; id && *id->compatible; id++)
			if (id->data == desc &&
			    device_property_match_string(dev, "compatible", id->compatible) >= 0)
				return true;
		return false;
	}
	for (const char *const *name = desc->foreign; name && *name; name++)
		if (mpmu_spelling(dev, *name))
			return false;
	return !slices->count || mpmu_spelling(dev, slices->count) ||
	       mpmu_spelling(dev, slices->pitch) || mpmu_spelling(dev, slices->size);
}

/* An ACPI device's name is its ID, a colon and a number. */
static bool is_requested(struct device *dev)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(requested) && requested[i]; i++) {
		size_t length = str_has_prefix(dev_name(dev), requested[i]);

		if (length && (!dev_name(dev)[length] || dev_name(dev)[length] == ':'))
			return true;
	}
	return false;
}

/* A driver that matches may yet be waiting for something, and try again. */
static int is_rival(struct device_driver *driver, void *data)
{
	struct device *dev = data;

	if (to_platform_driver(driver)->probe == to_platform_driver(dev->driver)->probe ||
	    dev->bus->match(dev, driver) <= 0)
		return 0;
	dev_info(dev, "left to the driver %s\n", driver->name);
	return 1;
}

int mpmu_platform_probe(struct platform_device *pdev)
{
	const struct platform_device_id *id = to_platform_driver(pdev->dev.driver)->id_table;
	const struct mpmu_desc *desc = device_get_match_data(&pdev->dev);
	struct device *dev = &pdev->dev;

	/* Not platform_get_device_id(), which is NULL under driver_override. */
	for (; id && *id->name; id++)
		if (!strcmp(id->name, pdev->name))
			desc = (const struct mpmu_desc *)id->driver_data;

	/* With a shared ID, another driver that matches may be the other hardware's. */
	if (!desc || (desc->shared_id ? !is_ours(dev, desc) :
					bus_for_each_drv(dev->bus, NULL, dev, is_rival)))
		return -ENODEV;
	if (desc->on_request && !is_requested(dev)) {
		dev_info(dev, "left alone, as %s; mmio_pmu.bind=%s takes it\n", desc->on_request,
			 dev_name(dev));
		return -ENODEV;
	}
	return mpmu_probe(pdev, desc, NULL);
}
