// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "lib/map.h"
#include "machine/channels.h"
#include "machine/smbios.h"
#include "machine/topology.h"
#include "metric/pattern.h"

/* "SOCKET 0 CHANNEL 0 DIMM 0", "P0_Node0_Channel2_Dimm1", "CPU1_DIMM_A1", "Controller0-ChannelA" */
#define SOCKET_PATTERN	"(?i)(?<![a-z])(?:socket|cpu|proc|p)[ _#-]?([0-9]{1,4})"
#define CHANNEL_PATTERN	"(?i)^(.*(?<![a-z])(?:channel|chan|ch)[ _#-]?(?:[0-9]+|[a-z](?![a-z])))"

/* Beyond these, firmware's numbers are taken for nonsense. */
#define MIN_WIDTH	8
#define MAX_WIDTH	8192
#define MIN_SPEED	100
#define MAX_SPEED	50000

/* In B/s, or 0. */
static double peak_of_dimm(const struct dimm *dimm)
{
	unsigned long speed = dimm->configured ?: dimm->rated;

	if (dimm->width < MIN_WIDTH || dimm->width > MAX_WIDTH)
		return 0;
	if (speed < MIN_SPEED || speed > MAX_SPEED)
		return 0;
	return speed * 1e6 * dimm->width / 8;
}

static char *find_in_locators(const struct dimm *dimm, const char *pattern)
{
	return pattern_capture(pattern, dimm->bank) ?: pattern_capture(pattern, dimm->locator);
}

/* The socket's number as the board prints it, or -1. */
static long printed_socket(const struct dimm *dimm)
{
	char *digits = find_in_locators(dimm, SOCKET_PATTERN);
	long number = digits ? strtol(digits, NULL, 10) : -1;

	free(digits);
	return number;
}

static long array_handle(const struct dimm *dimm)
{
	return dimm->array;
}

/* The least of the keys that are above @floor, or -1. */
static long next_key(const long *keys, size_t count, long floor)
{
	long next = -1;

	for (size_t i = 0; i < count; i++)
		if (keys[i] > floor && (next < 0 || keys[i] < next))
			next = keys[i];
	return next;
}

/* If the key has one value for each socket, adds the modules with the value number @index. */
static bool pick_by(const struct vec *dimms, long (*key_of)(const struct dimm *), int index,
		    int sockets, struct vec *picked)
{
	long *keys = zalloc(dimms->len * sizeof(*keys)), wanted = -1;
	bool fits = true;
	int values = 0;

	for (size_t i = 0; i < dimms->len; i++) {
		keys[i] = key_of(dimms->at[i]);
		fits &= keys[i] >= 0;
	}
	for (long key = -1; (key = next_key(keys, dimms->len, key)) >= 0; values++)
		if (values == index)
			wanted = key;
	fits &= values == sockets;
	for (size_t i = 0; fits && i < dimms->len; i++)
		if (keys[i] == wanted)
			vec_add(picked, dimms->at[i]);
	free(keys);
	return fits;
}

/* The same for the modules of one channel, or NULL if no locator names it. Free it. */
static char *channel_key(const struct dimm *dimm)
{
	char *name = find_in_locators(dimm, CHANNEL_PATTERN), *key;

	if (!name)
		return NULL;
	key = format("%lu %ld %s", dimm->array, printed_socket(dimm), name);
	free(name);
	return key;
}

/* Locators that repeat have left something out, so their modules may be on different channels. */
static bool same_slot(const struct dimm *a, const struct dimm *b)
{
	return streq(a->locator, b->locator) && streq(a->bank, b->bank);
}

static void add_channel(struct channels *channels, const struct dimm *dimm)
{
	struct peak *peak = &channels->peak;

	if (channels->count && peak->bytes_per_second != channels->count * peak_of_dimm(dimm))
		channels->equal = false;
	peak->bytes_per_second += peak_of_dimm(dimm);
	peak->upper_bound |= !dimm->configured;
	channels->count++;
}

/* A second module on a channel adds nothing to its peak. */
static struct channels sum_channels(const struct vec *dimms)
{
	struct channels channels = { .peak.source = "SMBIOS", .equal = true };
	const struct dimm *dimm;
	struct map firsts = {};
	struct vec keys = {};

	vec_for_each(dimm, dimms) {
		char *key = channel_key(dimm);
		const struct dimm *first = key ? map_get(&firsts, key) : NULL;

		if (key)
			vec_add(&keys, key);
		if (first && !same_slot(first, dimm))
			continue;
		if (key && !first)
			map_set(&firsts, key, dimm);
		else if (dimms->len > 1)
			channels.peak.upper_bound = true;
		add_channel(&channels, dimm);
	}
	map_clear(&firsts);
	vec_free_items(&keys);
	return channels;
}

static bool names_sockets(const struct vec *dimms)
{
	const struct dimm *dimm;

	vec_for_each(dimm, dimms)
		if (printed_socket(dimm) >= 0)
			return true;
	return false;
}

static struct channels divide_evenly(const struct vec *dimms, int sockets)
{
	struct channels channels = sum_channels(dimms);

	if (!channels.equal || channels.count % sockets || names_sockets(dimms))
		return (struct channels){};
	channels.count /= sockets;
	channels.peak.bytes_per_second /= sockets;
	channels.peak.source = "SMBIOS, divided evenly";
	return channels;
}

struct channels channels_from(const struct vec *dimms, int index, int sockets)
{
	struct channels channels;
	const struct dimm *dimm;
	struct vec picked = {};

	vec_for_each(dimm, dimms)
		if (!peak_of_dimm(dimm))
			return (struct channels){};
	if (!dimms->len)
		return (struct channels){};
	if (index < 0 || sockets == 1)
		return sum_channels(dimms);
	if (!pick_by(dimms, printed_socket, index, sockets, &picked) &&
	    !pick_by(dimms, array_handle, index, sockets, &picked))
		return divide_evenly(dimms, sockets);
	channels = sum_channels(&picked);
	free(picked.at);
	return channels;
}

/* Every row of a plan asks, so the answers are kept. */
struct channels channels_of(int socket)
{
	static struct channels *answers;
	static int sockets = -1;
	struct vec dimms;

	if (socket >= 0 && !socket_exists(socket))
		return (struct channels){};
	if (sockets != socket_count()) {
		sockets = socket_count();
		answers = must(reallocarray(answers, sockets + 1, sizeof(*answers)));
		dimms = dimms_read();
		for (int index = -1; index < sockets; index++)
			answers[index + 1] = channels_from(&dimms, index, sockets);
		dimms_free(&dimms);
	}
	return answers[socket < 0 ? 0 : socket_index(socket) + 1];
}
