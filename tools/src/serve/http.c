// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <math.h>
#include <microhttpd.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "cmd/options.h"
#include "lib/util.h"
#include "serve/http.h"

/* The manual states these. */
#define MAX_CONNECTIONS		64
#define MAX_SECONDS		10
#define MAX_REQUEST_BYTES	((size_t)16384)

struct client {
	int fd;
	double deadline;	/* 0 if the slot is free */
};

struct http {
	struct MHD_Daemon *daemon;
	char *(*scrape)(void *context);
	void *context;
	struct client clients[MAX_CONNECTIONS];
};

static void exit_wrong_address(const char *address)
{
	errx(EXIT_USAGE, "--listen takes PORT, HOST:PORT, [IPV6]:PORT or :PORT, not '%s'", address);
}

static struct addrinfo *resolve(const char *address)
{
	struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_PASSIVE }, *found;
	const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : address;
	char *host = colon ? must(strndup(address, colon - address)) : format(DEFAULT_HOST);
	size_t len = strlen(host);
	int error;

	if (!*port || port[strspn(port, "0123456789")] || strtoul(port, NULL, 10) > UINT16_MAX)
		exit_wrong_address(address);
	if (len > 2 && *host == '[' && host[len - 1] == ']') {
		host[len - 1] = '\0';
		host++;
	} else if (strpbrk(host, ":[]")) {
		exit_wrong_address(address);
	}
	error = getaddrinfo(*host ? host : NULL, port, &hints, &found);
	if (error)
		errx(EXIT_FAILURE, "cannot listen on %s: %s", address, gai_strerror(error));
	return found;
}

static void announce(int fd)
{
	struct sockaddr_storage bound;
	socklen_t len = sizeof(bound);
	char host[NI_MAXHOST], port[NI_MAXSERV];

	if (!getsockname(fd, (struct sockaddr *)&bound, &len) &&
	    !getnameinfo((struct sockaddr *)&bound, len, host, sizeof(host), port, sizeof(port),
			 NI_NUMERICHOST | NI_NUMERICSERV))
		warnx(strchr(host, ':') ? "serving http://[%s]:%s/metrics" :
					  "serving http://%s:%s/metrics", host, port);
}

static int listen_on(const char *address)
{
	struct addrinfo *found = resolve(address);
	int fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	/* A restart must not wait for the last run's connections to expire. */
	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) ||
	    bind(fd, found->ai_addr, found->ai_addrlen) || listen(fd, MAX_CONNECTIONS))
		err(EXIT_FAILURE, "cannot listen on %s", address);
	freeaddrinfo(found);
	return fd;
}

/* Frees @text. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned int status, char *text)
{
	struct MHD_Response *response;
	enum MHD_Result result;

	response = must(MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_FREE));
	MHD_add_response_header(response, "Content-Type",
				"text/plain; version=0.0.4; charset=utf-8");
	/* One request a connection, so that one deadline covers both. */
	MHD_add_response_header(response, "Connection", "close");
	if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
		MHD_add_response_header(response, "Allow", "GET, HEAD");
	result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

#define UNUSED __attribute__((unused))

static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path,
			      const char *method, UNUSED const char *version,
			      UNUSED const char *body, UNUSED size_t *size, UNUSED void **state)
{
	const struct http *http = context;

	if (!streq(method, "GET") && !streq(method, "HEAD"))
		return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED, format("Only GET.\n"));
	if (streq(path, "/metrics"))
		return respond(connection, MHD_HTTP_OK, http->scrape(http->context));
	if (streq(path, "/-/healthy"))
		return respond(connection, MHD_HTTP_OK, format("mmio-pmu is healthy.\n"));
	return respond(connection, MHD_HTTP_NOT_FOUND, format("Try /metrics or /-/healthy.\n"));
}

/* The library times only silence, so a client that trickles could stay for ever. */
static void track_client(void *context, struct MHD_Connection *connection, void **slot,
			 enum MHD_ConnectionNotificationCode code)
{
	struct http *http = context;
	struct client *client = *slot;

	if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
		if (client)
			client->deadline = 0;
		return;
	}
	for (client = http->clients; client < http->clients + MAX_CONNECTIONS; client++) {
		if (client->deadline)
			continue;
		client->fd = MHD_get_connection_info(connection,
						     MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
		client->deadline = monotonic_seconds() + MAX_SECONDS;
		*slot = client;
		return;
	}
}

struct http *http_open(const char *address, char *(*scrape)(void *context), void *context)
{
	struct http *http = zalloc(sizeof(*http));
	int fd = listen_on(address);

	http->scrape = scrape;
	http->context = context;
	http->daemon = MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, answer, http,
					MHD_OPTION_LISTEN_SOCKET, fd,
					MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS,
					MHD_OPTION_CONNECTION_TIMEOUT, MAX_SECONDS,
					MHD_OPTION_CONNECTION_MEMORY_LIMIT, MAX_REQUEST_BYTES,
					MHD_OPTION_NOTIFY_CONNECTION, track_client, http,
					MHD_OPTION_END);
	if (!http->daemon)
		err(EXIT_FAILURE, "cannot serve on %s", address);
	announce(fd);
	return http;
}

int http_fd(const struct http *http)
{
	return MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

static unsigned int count_clients(const struct http *http)
{
	unsigned int count = 0;

	for (int i = 0; i < MAX_CONNECTIONS; i++)
		count += http->clients[i].deadline != 0;
	return count;
}

double http_run(struct http *http)
{
	bool was_full = count_clients(http) == MAX_CONNECTIONS;
	double now, deadline = INFINITY;
	MHD_UNSIGNED_LONG_LONG ms;

	MHD_run(http->daemon);
	/* A full server stops listening, and starts again only in the run after a client left. */
	if (was_full)
		MHD_run(http->daemon);
	now = monotonic_seconds();
	if (MHD_get_timeout(http->daemon, &ms) == MHD_YES)
		deadline = now + ms / 1e3;
	for (struct client *client = http->clients; client < http->clients + MAX_CONNECTIONS;
	     client++) {
		if (client->deadline > now)
			deadline = fmin(deadline, client->deadline);
		else if (client->deadline)
			shutdown(client->fd, SHUT_RDWR);
	}
	return deadline;
}
