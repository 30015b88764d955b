# SPDX-License-Identifier: GPL-2.0-only
# The start of the map of a block that has one range of registers.
window 0, size 0x10000
let range = 0
let position = n
access 32
