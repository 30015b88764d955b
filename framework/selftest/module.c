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
	int error;
	struct mutex lock;	/* for threads that share the file */
};

/* The ID registers that a probe hook has read */
static void report_ids(struct selftest *test)
{
	const struct mpmu_probe *probe = &to_mpmu_device(test->pmu)->probe;

	for (unsigned int i = 0; i < ARRAY_SIZE(probe->id); i++) {
		if (probe->id[i])
			selftest_say(test, "id", "fact", "%#llx", probe->id[i]);
	}
}

static void run_on_owner(struct work_struct *work)
{
	struct request *request = container_of(work, struct request, work);

	request->error = selftest_run(&request->test);
	complete(&request->done);
}

static int check_pmu(struct request *request)
{
	struct selftest *test = &request->test;

	report_ids(test);

	reinit_completion(&request->done);
	queue_work_on(test->pmu->cpu, system_long_wq, &request->work);
	if (wait_for_completion_interruptible(&request->done))
		WRITE_ONCE(test->interrupted, true);
	flush_work(&request->work);

	if (test->interrupted)
		return -EINTR;
	return request->error;
}

/* The device's lock puts off its removal and a suspend, and the PMU keeps its CPU. */
static int check_device(struct request *request, struct device *dev)
{
	struct selftest *test = &request->test;
	const char *why_down;
	int ret;

	if (device_lock_interruptible(dev))
		return -EINTR;
	cpu_hotplug_disable();

	test->pmu = mpmu_selftest.begin(dev);
	if (IS_ERR(test->pmu)) {
		ret = PTR_ERR(test->pmu);
		goto out_unlock;
	}

	ret = check_pmu(request);
	why_down = mpmu_selftest.end(test->pmu);
	if (why_down && !ret)
		selftest_say(test, "device", "failed", "it went down: %s", why_down);

out_unlock:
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
	if (ret)
		return ret;
	return size;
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
	INIT_WORK(&request->work, run_on_owner);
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
