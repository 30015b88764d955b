// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes as an IORT. */
#include <assert.h>

#include "machine/iort.h"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	const struct table iort = { data, size };
	struct iort_stream stream;

	iort_segment(&iort, 1);
	for (unsigned int requester = 0; requester <= 0x200; requester += 0x100) {
		if (!iort_find_stream(&iort, 0, requester, &stream))
			continue;
		assert(stream.root_complex < size && stream.smmu < size);
		iort_group_sees(&iort, 0x1000, &stream);
	}
	return 0;
}
