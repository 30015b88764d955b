# SPDX-License-Identifier: GPL-2.0-only
# What HiSilicon's uncore PMUs share, but for the NoC's. The including map has declared the
# counters and the global gate, and says where these registers are.
#
# No source describes the other bits of a control register, and Linux's drivers keep them, so
# they are foreign. Assumed: Status shows only unmasked flags, and the line is their OR.
access 32
register Enable at range + enable_at
    gate enable position
    foreign rest
register Mask at range + mask_at
    gate unmasked position, inverted
    foreign rest
if clear_at == status_at
    register Status at range + status_at
else
    register Clear at range + clear_at, writeonly
end
    flag overflow position, clear, writeonly
register Status at range + status_at
    reads position = overflow && unmasked
register Version at version_at
    reads 31:0 = version

enabled enable
interrupt overflow && unmasked
