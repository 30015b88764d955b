/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Statistical Profiling Extension: choosing and recording instructions */

#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/helper-proto.h"

void HELPER(spe_instruction)(CPUARMState *env, uint64_t pc, uint32_t insn)
{
    g_assert_not_reached();
}
