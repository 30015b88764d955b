// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <errno.h>
#include <math.h>
#include <microhttpd.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "cmd/options.h"
#include "lib/text.h"
#include "lib/util.h"
#include "serve/http.h"

/* The manual states these. */
#define MAX_CONNECTIONS		64
#define MAX_SECONDS		10
#define MAX_REQUEST_BYTES	((size_t)16384)

struct client {
	struct MHD_Connection *connection;	/* NULL if the slot is free */
	double deadline;
	bool answered;
};

struct http {
	struct MHD_Daemon *daemon;
	const char *(*scrape)(void *context);
	void *context;
	struct client clients[MAX_CONNECTIONS];
};

static void exit_wrong_address(const char *address)
{
	errx(EXIT_USAGE, "--listen takes PORT, HOST:PORT, [IPV6]:PORT or :PORT, not '%s'",
	     printable(address));
}

/* Returns the host of @address, which is "" for all, and points @port into it. */
static char *split_address(const char *address, const char **port)
{
	const char *colon = strrchr(address, ':');
	size_t len;

	*port = colon ? colon + 1 : address;
	len = strlen(*port);
	if (!len || strspn(*port, "0123456789") != len || strtoul(*port, NULL, 10) > UINT16_MAX)
		exit_wrong_address(address);
	if (!colon)
		return format(DEFAULT_HOST);

	len = colon - address;
	if (len > 2 && address[0] == '[' && address[len - 1] == ']')
		return must(strndup(address + 1, len - 2));
	if (strcspn(address, ":[]") != len)
		exit_wrong_address(address);
	return must(strndup(address, len));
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

/* Returns -1, with errno, if it cannot. */
static int open_listener(const char *host, const char *port)
{
	struct addrinfo hints = { .ai_socktype = SOCK_STREAM }, *found;
	int error = getaddrinfo(host, port, &hints, &found);
	const int yes = 1, no = 0;
	int fd;

	if (error)
		fail("cannot listen on %s: %s", host, gai_strerror(error));
	fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (fd >= 0) {
		/* A restart must not wait for the last run's connections to expire. */
		setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
		if (found->ai_family == AF_INET6)
			setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &no, sizeof(no));
		if (bind(fd, found->ai_addr, found->ai_addrlen) || listen(fd, SOMAXCONN))
			fail("cannot listen on %s, port %s: %m", host, port);
	}
	freeaddrinfo(found);
	return fd;
}

/* Without a host, one IPv6 socket takes both families, unless the kernel has no IPv6. */
static int listen_on(const char *address)
{
	const char *port;
	char *host = split_address(address, &port);
	int fd = open_listener(*host ? host : "::", port);

	if (fd < 0 && !*host && errno == EAFNOSUPPORT)
		fd = open_listener("0.0.0.0", port);
	if (fd < 0)
		fail("cannot listen on %s: %m", address);
	free(host);
	return fd;
}

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned int status,
			       const char *text)
{
	struct MHD_Response *response;
	enum MHD_Result result;

	response = must(MHD_create_response_from_buffer(strlen(text), (void *)text,
							MHD_RESPMEM_MUST_COPY));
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

/* With a NULL @connection, it finds a free slot. */
static struct client *find_client(struct http *http, const struct MHD_Connection *connection)
{
	for (int i = 0; i < MAX_CONNECTIONS; i++)
		if (http->clients[i].connection == connection)
			return &http->clients[i];
	return NULL;
}

#define UNUSED __attribute__((unused))

static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path,
			      const char *method, UNUSED const char *version,
			      UNUSED const char *body, UNUSED size_t *size, UNUSED void **state)
{
	struct http *http = context;
	struct client *client = find_client(http, connection);

	if (!client)
		return MHD_NO;
	client->answered = true;
	if (!streq(method, "GET") && !streq(method, "HEAD"))
		return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "Only GET.\n");
	if (streq(path, "/metrics"))
		return respond(connection, MHD_HTTP_OK, http->scrape(http->context));
	if (streq(path, "/-/healthy"))
		return respond(connection, MHD_HTTP_OK, "mmio-pmu is healthy.\n");
	return respond(connection, MHD_HTTP_NOT_FOUND, "Try /metrics or /-/healthy.\n");
}

/* The library closes the connection when it next finds the socket shut down. */
static void drop(struct client *client)
{
	const union MHD_ConnectionInfo *info;

	info = MHD_get_connection_info(client->connection, MHD_CONNECTION_INFO_CONNECTION_FD);
	shutdown(info->connect_fd, SHUT_RDWR);
	client->connection = NULL;
}

static bool is_idler(const struct client *client, const struct client *other)
{
	if (client->answered != other->answered)
		return other->answered;
	return client->deadline < other->deadline;
}

/* A newcomer never waits: it takes the slot of the client that has been idle longest. */
static struct client *take_slot(struct http *http)
{
	struct client *client = find_client(http, NULL);

	if (client)
		return client;
	client = &http->clients[0];
	for (int i = 1; i < MAX_CONNECTIONS; i++)
		if (is_idler(&http->clients[i], client))
			client = &http->clients[i];
	drop(client);
	return client;
}

/* The library times only silence, so a client that trickles could stay for ever. */
static void track_client(void *context, struct MHD_Connection *connection, UNUSED void **state,
			 enum MHD_ConnectionNotificationCode code)
{
	struct http *http = context;
	struct client *client;

	if (code == MHD_CONNECTION_NOTIFY_STARTED) {
		*take_slot(http) = (struct client){
			.connection = connection,
			.deadline = monotonic_seconds() + MAX_SECONDS,
		};
		return;
	}
	client = find_client(http, connection);
	if (client)
		client->connection = NULL;
}

struct http *http_open(const char *address, const char *(*scrape)(void *context), void *context)
{
	struct http *http = zalloc(sizeof(*http));
	int fd = listen_on(address);

	http->scrape = scrape;
	http->context = context;
	http->daemon = MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, answer, http,
					MHD_OPTION_LISTEN_SOCKET, fd,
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

double http_run(struct http *http)
{
	double now, deadline = INFINITY;
	MHD_UNSIGNED_LONG_LONG ms;

	MHD_run(http->daemon);
	now = monotonic_seconds();
	if (MHD_get_timeout(http->daemon, &ms) == MHD_YES)
		deadline = now + ms / 1e3;
	for (int i = 0; i < MAX_CONNECTIONS; i++) {
		struct client *client = &http->clients[i];

		if (!client->connection)
			continue;
		if (client->deadline > now)
			deadline = fmin(deadline, client->deadline);
		else
			drop(client);
	}
	return deadline;
}
