// SPDX-License-Identifier: GPL-2.0-only
/* Whether to take a device, and with which table. No register is touched. */
#include "device.h"

static bool is_compatible_with(struct device *dev, const struct mpmu_desc *desc)
{
	const struct of_device_id *id;

	for (id = dev->driver->of_match_table; id && id->compatible[0]; id++) {
		if (id->data == desc &&
		    device_property_match_string(dev, "compatible", id->compatible) >= 0)
			return true;
	}
	return false;
}

/* Tell the table's device from other hardware that has the same ACPI ID. */
static bool is_ours(struct device *dev, const struct mpmu_desc *desc)
{
	const struct mpmu_shared_id *shared = &desc->shared_id;

	if (device_property_present(dev, "compatible"))
		return is_compatible_with(dev, desc);

	for (const char *const *name = shared->properties; *name; name++) {
		if (mpmu_find_property(dev, *name))
			return shared->ours;
	}
	return !shared->ours;
}

/* True if the bind parameter names the device. An ACPI device's name is "ID:number". */
static bool is_requested(struct device *dev)
{
	const char *name = dev_name(dev);

	for (unsigned int i = 0; i < MPMU_MAX_REQUESTED && mpmu_requested[i]; i++) {
		size_t length = str_has_prefix(name, mpmu_requested[i]);

		if (length && (name[length] == '\0' || name[length] == ':'))
			return true;
	}
	return false;
}

/* Another driver that matches has not bound, but its probe may have been deferred. */
static int matches_other_driver(struct device_driver *driver, void *data)
{
	struct device *dev = data;

	if (to_platform_driver(driver)->probe == mpmu_platform_probe)
		return 0;
	if (dev->bus->match(dev, driver) <= 0)
		return 0;

	dev_info(dev, "left to the driver %s\n", driver->name);
	return 1;
}

static const struct mpmu_desc *find_table(struct platform_device *pdev)
{
	const struct platform_device_id *id = to_platform_driver(pdev->dev.driver)->id_table;

	/* Not platform_get_device_id(), which is NULL under driver_override. */
	for (; id && id->name[0]; id++) {
		if (!strcmp(id->name, pdev->name))
			return (const struct mpmu_desc *)id->driver_data;
	}
	return device_get_match_data(&pdev->dev);
}

int mpmu_platform_probe(struct platform_device *pdev)
{
	const struct mpmu_desc *desc = find_table(pdev);
	struct device *dev = &pdev->dev;

	if (!desc)
		return -ENODEV;

	/* With a shared ID, another driver that matches may be the other hardware's. */
	if (desc->shared_id.properties) {
		if (!is_ours(dev, desc))
			return -ENODEV;
	} else if (bus_for_each_drv(dev->bus, NULL, dev, matches_other_driver)) {
		return -ENODEV;
	}

	if (desc->on_request && !is_requested(dev)) {
		dev_info(dev, "left alone, as %s; mmio_pmu.bind=%s takes it\n", desc->on_request,
			 dev_name(dev));
		return -ENODEV;
	}
	return mpmu_probe(pdev, desc, NULL);
}
