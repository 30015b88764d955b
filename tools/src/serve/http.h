/* SPDX-License-Identifier: GPL-2.0-only */
/* The exporter's web server. It runs in the caller's loop, and never blocks. */
#ifndef HTTP_H
#define HTTP_H

#define DEFAULT_HOST "127.0.0.1"
#define DEFAULT_PORT "9838"

/*
 * @address is PORT, HOST:PORT or :PORT; it exits if it cannot listen there.
 * @scrape returns the text of /metrics, which the server copies.
 */
struct http *http_open(const char *address, const char *(*scrape)(void *context), void *context);

/* Call http_run() when this is readable, and by the deadline that it last returned. */
int http_fd(const struct http *http);
double http_run(struct http *http);

#endif
