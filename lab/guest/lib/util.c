// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "ktap.h"
#include "util.h"

#define TEXT_SIZE 1024
#define TEXT_BUFFERS 16

struct saved_file {
	char *path, *content;
};

void *grow(void *array, unsigned int count, size_t size)
{
	array = reallocarray(array, count + 1, size);
	REQUIRE(array);
	return array;
}

uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

void sleep_ms(unsigned int ms)
{
	struct timespec left = { ms / 1000, ms % 1000 * NS_PER_MS };

	while (nanosleep(&left, &left) && errno == EINTR)
		;
}

void back_off(uint64_t waited_ns)
{
	sleep_ms(2 + waited_ns / 32 / NS_PER_MS);
}

static char *next_buffer(void)
{
	static _Thread_local char buffers[TEXT_BUFFERS][TEXT_SIZE];
	static _Thread_local unsigned int next;

	return buffers[next++ % TEXT_BUFFERS];
}

const char *text(const char *format, ...)
{
	char *buffer = next_buffer();
	va_list args;
	int length;

	va_start(args, format);
	length = vsnprintf(buffer, TEXT_SIZE, format, args);
	va_end(args);
	REQUIRE(length < TEXT_SIZE);
	return buffer;
}

const char *file_read(const char *path)
{
	int fd = open(path, O_RDONLY);
	ssize_t length;
	char *buffer;

	if (fd < 0)
		return NULL;
	buffer = next_buffer();
	length = read(fd, buffer, TEXT_SIZE - 1);
	close(fd);
	if (length < 0)
		return NULL;
	if (length && buffer[length - 1] == '\n')
		length--;
	buffer[length] = '\0';
	return buffer;
}

int file_write(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY);
	int ret;

	if (fd < 0)
		return -errno;
	ret = write(fd, value, strlen(value)) < 0 ? -errno : 0;
	close(fd);
	return ret;
}

bool file_exists(const char *path)
{
	return !access(path, F_OK);
}

static void restore_file(void *arg)
{
	struct saved_file *saved = arg;

	CHECK_EQ(file_write(saved->path, saved->content), 0);
	free(saved->path);
	free(saved->content);
	free(saved);
}

void file_override(const char *path, const char *value)
{
	const char *content = file_read(path);
	struct saved_file *saved;

	REQUIRE_MSG(content, "cannot read %s", path);
	REQUIRE_MSG(!file_write(path, value), "cannot write %s to %s", value, path);
	saved = malloc(sizeof(*saved));
	REQUIRE(saved);
	*saved = (struct saved_file){ strdup(path), strdup(content) };
	ktap_defer(restore_file, saved);
}

int shell_wait_status(const char *command, char *output, size_t size)
{
	FILE *pipe = popen(text("exec 2>&1; %s", command), "r");

	REQUIRE(pipe);
	output[fread(output, 1, size - 1, pipe)] = '\0';
	while (fgetc(pipe) != EOF)
		;
	return pclose(pipe);
}

int shell(const char *command, char *output, size_t size)
{
	int status = shell_wait_status(command, output, size);

	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool timer_list_has(const char *needle)
{
	FILE *timers = fopen("/proc/timer_list", "r");
	bool found = false;
	char line[256];

	REQUIRE(timers);
	while (!found && fgets(line, sizeof(line), timers))
		found = strstr(line, needle);
	fclose(timers);
	return found;
}
