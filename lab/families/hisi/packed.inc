# SPDX-License-Identifier: GPL-2.0-only
# counting.inc with the usual selectors, four to a word, and 64-bit count registers.
include "counting.inc"

register Select at range + select_at + 4 * (position / 4), lane 8 * (position % 4)
    selector code 7:0
selects code == event

access 64
register Count at range + count_at + 8 * position
    count 63:0, locked count_is_locked
access 32
