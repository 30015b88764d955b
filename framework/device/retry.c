// SPDX-License-Identifier: GPL-2.0-only
/* Probes that wait for a CPU to come online, or for a parked PMU to go. */
#include "device.h"

/*
 * The driver core retries a deferred probe only when some other device binds.
 * The keys are addresses of devices. No reference is held, so they are only compared.
 */
DEFINE_XARRAY(mpmu_waiting);

int mpmu_retry_later(struct device *dev, const char *why)
{
	return xa_err(xa_store(&mpmu_waiting, (unsigned long)dev, xa_mk_value(1), GFP_KERNEL)) ?:
	       dev_err_probe(dev, -EPROBE_DEFER, "%s\n", why);
}

static int retry_device(struct device *dev, void *unused)
{
	if (xa_erase(&mpmu_waiting, (unsigned long)dev) && device_attach(dev) < 0)
		dev_dbg(dev, "still unbound\n");
	return xa_empty(&mpmu_waiting);
}

/* In the bus's order, so that PMUs get the numbers that they would have had at once. */
static void retry(struct work_struct *work)
{
	bus_for_each_dev(&platform_bus_type, NULL, NULL, retry_device);
}

/* For system_freezable_wq, as CPUs also come online in the middle of a resume */
DECLARE_WORK(mpmu_retry_work, retry);
