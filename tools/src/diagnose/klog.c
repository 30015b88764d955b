// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "diagnose/klog.h"

#define LINES_QUOTED 3

/* A record is "LEVEL,NUMBER,TIME,FLAGS;TEXT". */
const struct vec *klog_lines(void)
{
	/* A read fails unless it has room for a whole record. */
	static char buffer[8192];
	static struct vec lines;
	static FILE *log;
	char line[sizeof(buffer)];

	if (log)
		return &lines;
	log = fdopen(open(root_path("dev/kmsg"), O_RDONLY | O_NONBLOCK | O_CLOEXEC), "r");
	if (!log)
		return NULL;
	setvbuf(log, buffer, _IOFBF, sizeof(buffer));
	while (fgets(line, sizeof(line), log)) {
		const char *text = strchr(line, ';');

		if (text && *line != ' ')
			vec_add(&lines, must(strndup(text + 1, strcspn(text + 1, "\n"))));
	}
	return &lines;
}

bool klog_is_readable(void)
{
	return klog_lines();
}

char *klog_quote(const char *text)
{
	const struct vec *lines = klog_lines();
	unsigned int quoted = 0;
	char *quote = NULL;

	for (size_t i = lines ? lines->len : 0; i-- && quoted < LINES_QUOTED; ) {
		if (!strstr(lines->at[i], text))
			continue;
		quote = format("    %s\n%s", (char *)lines->at[i], quote ?: "");
		quoted++;
	}
	return quote;
}
