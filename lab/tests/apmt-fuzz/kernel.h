/* SPDX-License-Identifier: GPL-2.0-only */
/* Stands in for every kernel header that the APMT decoder includes. */
#ifndef LAB_FUZZ_KERNEL_H
#define LAB_FUZZ_KERNEL_H

#include <ctype.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define u8 unsigned char
#define u16 unsigned short
#define u32 unsigned int
#define u64 unsigned long long

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define __packed __attribute__((packed))
#define EXPORT_SYMBOL_GPL(...)

#endif
