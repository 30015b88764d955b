/* SPDX-License-Identifier: GPL-2.0-only */
/* Kbuild puts this into one object of each module. The number is that of dkms.conf. */
#include <linux/module.h>

MODULE_VERSION("0.3.0");
