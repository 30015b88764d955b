/* SPDX-License-Identifier: GPL-2.0-only */
/* Tracepoints for each register access, and for the reason that an event is refused. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM mmio_pmu

#if !defined(MMIO_PMU_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define MMIO_PMU_TRACE_H

#include <linux/tracepoint.h>

#include "perf.h"

TRACE_EVENT(mmio_pmu_access,
	    TP_PROTO(const struct mpmu *pmu, const void __iomem *addr, u8 size, bool write,
		     u64 value),
	    TP_ARGS(pmu, addr, size, write, value),
	    TP_STRUCT__entry(__field(u64, value)
			     __field(u32, offset)
			     __field(u16, slice)
			     __field(u8, page)
			     __field(u8, size)
			     __field(bool, write)
			     __array(char, pmu, 47)),
	    TP_fast_assign(__entry->value = value;
			   __entry->offset = mpmu_find_address(pmu, addr, &__entry->page,
							       &__entry->slice);
			   __entry->size = size;
			   __entry->write = write;
			   strscpy_pad(__entry->pmu, pmu->pmu.name ?: "", sizeof(__entry->pmu));),
	    TP_printk("%s: %s%u page=%u slice=%u offset=0x%x value=0x%llx", __entry->pmu,
		      __entry->write ? "write" : "read", 8 * __entry->size, __entry->page,
		      __entry->slice, __entry->offset, __entry->value));

TRACE_EVENT(mmio_pmu_refused,
	    TP_PROTO(const struct mpmu *pmu, int error, const char *reason),
	    TP_ARGS(pmu, error, reason),
	    TP_STRUCT__entry(__field(int, error)
			     __array(char, pmu, 48)
			     __array(char, reason, 128)),
	    TP_fast_assign(__entry->error = error;
			   strscpy_pad(__entry->pmu, pmu->pmu.name, sizeof(__entry->pmu));
			   strscpy_pad(__entry->reason, reason, sizeof(__entry->reason));),
	    TP_printk("%s: %s (%d)", __entry->pmu, __entry->reason, __entry->error));

#endif /* MMIO_PMU_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH perf
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
