/* SPDX-License-Identifier: GPL-2.0-only */
/* The subcommands. Each returns the exit status. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "measure/session.h"

enum style {
	STYLE_TEXT,
	STYLE_JSON,
	STYLE_CSV,
	STYLE_LINE,
};

struct options {
	enum style style;
	struct session_options session;
	bool per_socket, per_node;
	const char *output;
	const char *prometheus;
	long interval_ms;	/* 0: one report, at the end */
	long count;		/* 0: no limit */
	char **command;		/* or NULL */
};

int run_stat(const struct options *options);

int list_main(int argc, char **argv);
int top_main(int argc, char **argv);
int check_main(int argc, char **argv);
int report_main(int argc, char **argv);
int serve_main(int argc, char **argv);

#endif
