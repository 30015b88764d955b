// SPDX-License-Identifier: GPL-2.0-only
/*
 * Probes that wait for a CPU to come online, or for a parked PMU to go. The driver core
 * retries a deferred probe only when some other device binds.
 */
#include <linux/xarray.h>

#include "device.h"

/* A set of device addresses. No reference is held, so they are only ever compared. */
static DEFINE_XARRAY(waiting);

/* Return the error with which the probe of @dev is to end. */
int mpmu_retry_later(struct device *dev, const char *why)
{
	int ret = xa_err(xa_store(&waiting, (unsigned long)dev, xa_mk_value(1), GFP_KERNEL));

	if (ret)
		return ret;
	return dev_err_probe(dev, -EPROBE_DEFER, "%s\n", why);
}

static int retry_device(struct device *dev, void *unused)
{
	if (xa_erase(&waiting, (unsigned long)dev) && device_attach(dev) < 0)
		dev_dbg(dev, "still unbound\n");

	/* A result other than 0 ends the walk. */
	return xa_empty(&waiting);
}

/* In the bus's order, so that PMUs get the numbers that they would have had at once. */
static void retry_devices(struct work_struct *work)
{
	bus_for_each_dev(&platform_bus_type, NULL, NULL, retry_device);
}

static DECLARE_WORK(retry_work, retry_devices);

void mpmu_retry_probes(void)
{
	/* Freezable, as CPUs also come online in the middle of a resume */
	queue_work(system_freezable_wq, &retry_work);
}

void mpmu_retry_exit(void)
{
	cancel_work_sync(&retry_work);
	xa_destroy(&waiting);
}
