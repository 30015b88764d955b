/* SPDX-License-Identifier: GPL-2.0-only */
/* Stands in for every kernel header that the APMT decoder includes. */
#ifndef LAB_FUZZ_KERNEL_H
#define LAB_FUZZ_KERNEL_H

#include <ctype.h>
#include <endian.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define u8 unsigned char
#define u32 unsigned int
#define u64 unsigned long long
#define __le16 unsigned short
#define __le32 u32
#define __le64 u64

#define le16_to_cpu le16toh
#define le32_to_cpu le32toh
#define le64_to_cpu le64toh

#define __packed __attribute__((packed))
#define BIT(n) (1UL << (n))
#define EXPORT_SYMBOL_GPL(...)

#endif
