// SPDX-License-Identifier: GPL-2.0-only
/* How "mmio-pmu stat" behaves as a process: on a terminal, under signals, without privilege. */
#include <fcntl.h>
#include <linux/capability.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "ktap.h"

#define END_OF_REPORT "s elapsed"
#define CTRL_C "\003"
#define NOBODY 65534

static struct {
	pid_t pid;
	int terminal;
	char output[1 << 18];
	size_t len;
} tool;

static void stop_tool([[maybe_unused]] void *arg)
{
	if (tool.pid) {
		kill(-tool.pid, SIGKILL);
		waitpid(tool.pid, NULL, 0);
	}
	close(tool.terminal);
}

/* What the tool keeps when it is started as another user, or -1. */
static int kept_capability = -1;

static bool become(uid_t user)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {};

	if (kept_capability < 0)
		return !setuid(user);
	sets[CAP_TO_INDEX(kept_capability)].permitted = CAP_TO_MASK(kept_capability);
	sets[CAP_TO_INDEX(kept_capability)].inheritable = CAP_TO_MASK(kept_capability);
	return !prctl(PR_SET_KEEPCAPS, 1) && !setuid(user) && !syscall(SYS_capset, &header, sets) &&
	       !prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, kept_capability, 0, 0);
}

static void start_as(uid_t user, const char *arguments)
{
	const char *command = text("TERM=vt100 exec mmio-pmu stat %s", arguments);

	memset(&tool, 0, sizeof(tool));
	tool.pid = forkpty(&tool.terminal, NULL, NULL, &(struct winsize){ 24, 80, 0, 0 });
	REQUIRE(tool.pid >= 0);
	if (!tool.pid) {
		if (become(user))
			execlp("sh", "sh", "-c", command, NULL);
		_exit(99);
	}
	fcntl(tool.terminal, F_SETFL, O_NONBLOCK);
	ktap_defer(stop_tool, NULL);
}

static void start(const char *arguments)
{
	start_as(0, arguments);
}

/* How often the tool has printed @needle by now. */
static unsigned int printed(const char *needle)
{
	unsigned int count = 0;
	ssize_t got;

	while ((got = read(tool.terminal, tool.output + tool.len,
			   sizeof(tool.output) - 1 - tool.len)) > 0)
		tool.len += got;
	for (const char *at = tool.output; (at = strstr(at, needle)); at++)
		count++;
	return count;
}

#define AWAIT(needle, times) \
	REQUIRE_MSG(EVENTUALLY(printed(needle) >= (times)), "it printed: %s", tool.output)

static bool has_ended(int *status)
{
	printed(END_OF_REPORT);
	return waitpid(tool.pid, status, WNOHANG) > 0;
}

/* The tool itself must exit, not die of a signal. */
static int exit_status(void)
{
	int status;

	REQUIRE(EVENTUALLY(has_ended(&status)));
	tool.pid = 0;
	REQUIRE(WIFEXITED(status));
	return WEXITSTATUS(status);
}

/* With no echo, which could land anywhere in the tool's answer. */
static void press(const char *key)
{
	struct termios modes;

	REQUIRE(!tcgetattr(tool.terminal, &modes));
	modes.c_lflag &= ~ECHO;
	REQUIRE(!tcsetattr(tool.terminal, TCSANOW, &modes));
	REQUIRE(write(tool.terminal, key, 1) == 1);
}

static void reports_follow_each_other(void)
{
	start("-I 10 -n 3 mcu_clock");
	CHECK_EQ(exit_status(), 0);
	CHECK_EQ(printed(END_OF_REPORT), 3);
	/* A heading, four controllers, their total and the time. */
	CHECK_EQ(printed("\n"), 3 * 7);
	CHECK_EQ(printed("\033"), 0);
}

static void ctrl_c_ends_cleanly(void)
{
	start("-I 100 mcu_clock");
	AWAIT(END_OF_REPORT, 1);
	press(CTRL_C);
	CHECK_EQ(exit_status(), 0);
	CHECK_RANGE(printed(END_OF_REPORT), 2, 1000);
}

static void ctrl_c_ends_the_command(void)
{
	start("mcu_clock -- sh -c 'echo started; exec sleep 1000'");
	AWAIT("started", 1);
	press(CTRL_C);
	CHECK_EQ(exit_status(), 128 + SIGINT);
	CHECK_EQ(printed(END_OF_REPORT), 1);
}

static void sigterm_reaches_the_command(void)
{
	start("tad -- sh -c 'trap \"exit 7\" TERM; echo started; while sleep .1; do :; done'");
	AWAIT("started", 1);
	kill(tool.pid, SIGTERM);
	CHECK_EQ(exit_status(), 7);
	CHECK_EQ(printed(END_OF_REPORT), 1);
}

static void passes_on_the_exit_status(void)
{
	char output[4096];

	CHECK_EQ(shell("mmio-pmu stat mcu_clock -- sh -c 'exit 42'", output, sizeof(output)), 42);
	CHECK(strstr(output, END_OF_REPORT));
	CHECK_EQ(shell("mmio-pmu stat mcu_clock -- /etc", output, sizeof(output)), 126);
	CHECK_EQ(shell("mmio-pmu stat mcu_clock -- absent", output, sizeof(output)), 127);
	CHECK(strstr(output, "cannot run absent"));
}

static void explains_missing_permission(void)
{
	file_override("/proc/sys/kernel/perf_event_paranoid", "2");
	start_as(NOBODY, "-n 1 mcu_clock");
	CHECK_EQ(exit_status(), 1);
	AWAIT("no permission to count", 1);
	AWAIT("CAP_PERFMON", 1);
	AWAIT("perf_event_paranoid to 0 (it is 2)", 1);
}

static int status_with(int capability, const char *paranoid)
{
	file_override("/proc/sys/kernel/perf_event_paranoid", paranoid);
	kept_capability = capability;
	start_as(NOBODY, "-n 1 -I 10 mcu_clock");
	kept_capability = -1;
	return exit_status();
}

/* The levels above 2 are Debian's, and 3 is its default. */
static void perfmon_is_not_advised_at_3(void)
{
	CHECK_EQ(status_with(CAP_PERFMON, "3"), 1);
	AWAIT("as root or with CAP_SYS_ADMIN, or set kernel.perf_event_paranoid to 0 (it is 3)", 1);
}

static void sys_admin_works_at_3(void)
{
	CHECK_EQ(status_with(CAP_SYS_ADMIN, "3"), 0);
}

static void perfmon_works_at_2(void)
{
	CHECK_EQ(status_with(CAP_PERFMON, "2"), 0);
}

static void counts_once_permitted(void)
{
	file_override("/proc/sys/kernel/perf_event_paranoid", "0");
	start_as(NOBODY, "-n 1 -I 10 mcu_clock");
	CHECK_EQ(exit_status(), 0);
}

#define CASE(name) { #name, name, NULL }

static const struct ktap_case cases[] = {
	CASE(reports_follow_each_other),
	CASE(ctrl_c_ends_cleanly),
	CASE(ctrl_c_ends_the_command),
	CASE(sigterm_reaches_the_command),
	CASE(passes_on_the_exit_status),
	CASE(explains_missing_permission),
	CASE(perfmon_is_not_advised_at_3),
	CASE(sys_admin_works_at_3),
	CASE(perfmon_works_at_2),
	CASE(counts_once_permitted),
	{ }
};

int main(int argc, char **argv)
{
	return ktap_main(cases, argc, argv);
}
