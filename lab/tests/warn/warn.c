// SPDX-License-Identifier: GPL-2.0
/* Misbehave, to show that the lab notices. */
#include <linux/module.h>
#include <linux/slab.h>

static bool leak;
module_param(leak, bool, 0);
MODULE_PARM_DESC(leak, "Leak memory instead of warning");

static int __init warn_init(void)
{
	WARN_ON(!leak);

	/* Many, as a stale copy of a pointer hides its object from kmemleak. */
	for (int i = 0; leak && i < 32; i++)
		if (!kstrdup("lost", GFP_KERNEL))
			return -ENOMEM;
	return 0;
}
module_init(warn_init);

MODULE_DESCRIPTION("A kernel warning or a leak on demand");
MODULE_LICENSE("GPL");
