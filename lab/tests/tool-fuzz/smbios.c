// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes as an SMBIOS table, and as udev's copy of one. */
#include <assert.h>
#include <math.h>

#include "machine/channels.h"
#include "machine/smbios.h"

/* No socket has more than the machine, and a peak has its channels. */
static void check_peaks(struct vec dimms)
{
	struct channels all = channels_from(&dimms, -1, 2);

	assert(isfinite(all.peak.bytes_per_second));
	assert(!all.count == !all.peak.bytes_per_second);
	assert(all.count <= dimms.len);
	for (int index = 0; index < 2; index++)
		assert(channels_from(&dimms, index, 2).count <= all.count);
	dimms_free(&dimms);
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	FILE *text = size ? fmemopen((void *)data, size, "r") : NULL;

	check_peaks(dimms_from_table(&(struct table){ data, size }));
	if (text) {
		check_peaks(dimms_from_udev(text));
		fclose(text);
	}
	return 0;
}
