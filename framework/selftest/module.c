// SPDX-License-Identifier: GPL-2.0-only
/*
 * /dev/mmio_pmu_check. A write of "PLATFORM-DEVICE WAIT-SECONDS WRITE-COUNTS" checks
 * that device's PMU, and reads then give the report. Only mmio-pmu speaks this.
 */
#include <linux/cpu.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/uaccess.h>
#include <linux/workqueue.h>

#include "device/device.h"
#include "selftest.h"

struct request {
	struct selftest test;
	struct work_struct work;
	struct completion done;
	struct mutex lock;	/* for threads that share the file */
};

/* What a probe hook made the table from. A hook may put a kernel address there too. */
static void report_id(struct selftest *test)
{
	const struct mpmu_kind *kind = to_mpmu_device(test->pmu)->kind;

	for (int i = 0; IS_ENABLED(CONFIG_64BIT) && i < ARRAY_SIZE(kind->probe.id); i++)
		if (kind->probe.id[i] && kind->probe.id[i] >> 48 != 0xffff)
			selftest_say(test, "id", "fact", "%#llx", kind->probe.id[i]);
}

static void run_checks(struct work_struct *work)
{
	struct request *request = container_of(work, struct request, work);
	struct selftest *test = &request->test;

	selftest_for_each_counter(counter, test) {
		const struct mpmu_wiring *wiring = &test->table->wiring[counter - test->counters];

		counter->wiring = wiring;
		if (wiring->fixed)
			snprintf(counter->name, sizeof(counter->name), "the fixed counter %s",
				 wiring->fixed->event.name);
		else if (wiring->page)
			snprintf(counter->name, sizeof(counter->name), "counter %u of page %u",
				 wiring->index, wiring->page);
		else
			snprintf(counter->name, sizeof(counter->name), "counter %u", wiring->index);
	}
	report_id(test);
	selftest_find_events(test);
	selftest_counting(test);
	selftest_programming(test);
	selftest_wraps(test);
	selftest_reset(test);
	complete(&request->done);
}

static int check_pmu(struct request *request, struct mpmu *pmu)
{
	struct selftest *test = &request->test;

	test->pmu = pmu;
	test->table = pmu->table;
	test->counters = kvcalloc(pmu->table->nr_counters, sizeof(*test->counters), GFP_KERNEL);
	if (!test->counters)
		return -ENOMEM;
	reinit_completion(&request->done);
	queue_work_on(pmu->cpu, system_long_wq, &request->work);
	if (wait_for_completion_interruptible(&request->done))
		WRITE_ONCE(test->interrupted, true);
	flush_work(&request->work);
	kvfree(test->counters);
	return test->interrupted ? -EINTR : READ_ONCE(pmu->halted) ? -ENODEV : 0;
}

/* Set up the idle PMU of a locked platform device, and keep events off it. */
static struct mpmu *borrow(struct device *dev)
{
	struct mpmu *pmu = dev_get_drvdata(dev);
	int ret;

	if (!dev->driver || to_platform_driver(dev->driver)->shutdown != mpmu_shutdown)
		return ERR_PTR(-ENXIO);
	mutex_lock(&mpmu_open_lock);
	if (pmu->nr_events)
		ret = -EBUSY;
	else
		ret = pmu->halted == MPMU_UNUSED ? pmu->first_open(pmu) : -EHOSTDOWN;
	pmu->borrowed = !ret;
	mutex_unlock(&mpmu_open_lock);
	return ret ? ERR_PTR(ret) : pmu;
}

static void give_back(struct mpmu *pmu)
{
	mutex_lock(&mpmu_open_lock);
	pmu->last_close(pmu, NULL);
	pmu->borrowed = false;
	mutex_unlock(&mpmu_open_lock);
}

/* The device's lock puts off its removal and a suspend, and the PMU keeps its CPU. */
static int check_device(struct request *request, struct device *dev)
{
	struct mpmu *pmu;
	int ret;

	if (device_lock_interruptible(dev))
		return -EINTR;
	cpu_hotplug_disable();
	pmu = borrow(dev);
	ret = PTR_ERR_OR_ZERO(pmu);
	if (!ret) {
		ret = check_pmu(request, pmu);
		give_back(pmu);
	}
	cpu_hotplug_enable();
	device_unlock(dev);
	return ret;
}

static ssize_t check_write(struct file *file, const char __user *from, size_t size, loff_t *pos)
{
	struct request *request = file->private_data;
	unsigned int wait_s, write_counts;
	char line[160] = "", name[128];
	struct device *dev;
	int ret;

	if (size >= sizeof(line))
		return -EINVAL;
	if (copy_from_user(line, from, size))
		return -EFAULT;
	if (sscanf(line, "%127s %u %u", name, &wait_s, &write_counts) != 3)
		return -EINVAL;
	dev = bus_find_device_by_name(&platform_bus_type, NULL, name);
	if (!dev)
		return -ENXIO;

	ret = mutex_lock_interruptible(&request->lock);
	if (!ret) {
		request->test.wait_s = wait_s;
		request->test.write_counts = write_counts;
		request->test.interrupted = false;
		request->test.length = 0;
		*pos = 0;
		ret = check_device(request, dev);
		mutex_unlock(&request->lock);
	}
	put_device(dev);
	return ret ?: (ssize_t)size;
}

static ssize_t check_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	struct request *request = file->private_data;
	ssize_t ret = mutex_lock_interruptible(&request->lock);

	if (ret)
		return ret;
	ret = simple_read_from_buffer(to, size, pos, request->test.report, request->test.length);
	mutex_unlock(&request->lock);
	return ret;
}

static int check_open(struct inode *inode, struct file *file)
{
	struct request *request;

	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	request = kvzalloc(sizeof(*request), GFP_KERNEL);
	if (!request)
		return -ENOMEM;
	INIT_WORK(&request->work, run_checks);
	init_completion(&request->done);
	mutex_init(&request->lock);
	file->private_data = request;
	return nonseekable_open(inode, file);
}

static int check_release(struct inode *inode, struct file *file)
{
	kvfree(file->private_data);
	return 0;
}

static const struct file_operations check_fops = {
	.owner = THIS_MODULE,
	.open = check_open,
	.write = check_write,
	.read = check_read,
	.release = check_release,
};

static struct miscdevice check_device_file = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "mmio_pmu_check",
	.fops = &check_fops,
};
module_misc_device(check_device_file);

MODULE_DESCRIPTION("Checks that a memory-mapped PMU agrees with its table");
MODULE_LICENSE("GPL");
