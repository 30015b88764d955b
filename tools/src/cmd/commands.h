/* SPDX-License-Identifier: GPL-2.0-only */
/* The subcommands. Each returns the exit status. */
#ifndef COMMANDS_H
#define COMMANDS_H

int list_main(int argc, char **argv);
int stat_main(int argc, char **argv);
int top_main(int argc, char **argv);
int check_main(int argc, char **argv);
int report_main(int argc, char **argv);

/* What main() does around any of them. */
int run_command(int (*command)(int argc, char **argv), int argc, char **argv);

#endif
