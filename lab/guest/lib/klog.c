// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "klog.h"
#include "ktap.h"

static int klog(void)
{
	static int fd = -1;

	if (fd < 0)
		fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	REQUIRE(fd >= 0);
	return fd;
}

void trace_clear(void *unused)
{
	int fd = open(TRACING "trace", O_WRONLY | O_TRUNC);

	(void)unused;
	REQUIRE(fd >= 0);
	close(fd);
}

void klog_skip(void)
{
	lseek(klog(), 0, SEEK_END);
}

const char *klog_next(const char *part)
{
	char record[8192];

	for (;;) {
		ssize_t length = read(klog(), record, sizeof(record) - 1);
		char *message;

		/* EPIPE: older records were overwritten. */
		if (length < 0 && errno == EPIPE)
			continue;
		if (length <= 0)
			return NULL;

		record[length] = '\0';
		*strchrnul(record, '\n') = '\0';
		message = strchr(record, ';') + 1;
		if (strstr(message, part))
			return text("%.1000s", message);
	}
}
