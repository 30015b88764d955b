// SPDX-License-Identifier: GPL-2.0-only
/*
 * Gives QEMU's machine a "deep" suspend that ends at once. The device models have no
 * power from the last device callback of suspend to the first one of resume, which
 * includes the time in which the secondary CPUs go down and come back.
 */
#include <linux/delay.h>
#include <linux/io.h>
#include <linux/module.h>
#include <linux/suspend.h>

#include "protocol.h"

/* Longer than a poll period, so that a timer left running would fire. */
#define POWERLESS_MS	600

static bool wake_dirty;
module_param(wake_dirty, bool, 0644);
MODULE_PARM_DESC(wake_dirty, "Firmware leaves the models running and overflowed, not reset");

static void __iomem *doorbell;

static u64 call_model(enum model_op op, u32 model, u64 arg)
{
	static struct model_request request;

	request = (struct model_request) { .op = op, .model = model, .arg = { arg } };
	writeq((unsigned long)&request, doorbell);
	/* The model has filled in the request by the time the store completes. */
	mb();
	WARN_ON(request.status != MODEL_DONE);

	return request.result;
}

static void call_all_models(enum model_op op, u64 arg)
{
	u32 model, count = call_model(MODEL_OP_COUNT, 0, 0);

	for (model = 0; model < count; model++)
		call_model(op, model, arg);
}

static int cut_power(void)
{
	call_all_models(MODEL_OP_PRESENCE, MODEL_POWERED_OFF);
	msleep(POWERLESS_MS);
	return 0;
}

static int enter_sleep(suspend_state_t state)
{
	return 0;
}

static void restore_power(void)
{
	call_all_models(MODEL_OP_PRESENCE, MODEL_PRESENT);
	call_all_models(wake_dirty ? MODEL_OP_DIRTY : MODEL_OP_RESET, 0);
}

static const struct platform_suspend_ops sleep_ops = {
	.valid = suspend_valid_only_mem,
	.prepare_late = cut_power,
	.enter = enter_sleep,
	.wake = restore_power,
};

/* There is no exit function: suspend operations cannot be taken back. */
static int __init lab_sleep_init(void)
{
	doorbell = ioremap(MODEL_DOORBELL, MODEL_DOORBELL_SIZE);
	if (!doorbell)
		return -ENOMEM;

	suspend_set_ops(&sleep_ops);
	return 0;
}
module_init(lab_sleep_init);

MODULE_DESCRIPTION("Suspend in which the device models lose power");
MODULE_LICENSE("GPL");
