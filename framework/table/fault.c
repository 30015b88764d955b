// SPDX-License-Identifier: GPL-2.0-only
/* Logging what is wrong with a table. */
#include "check.h"

/* An event's name also has to fit, with a suffix, in a file's. */
#define MAX_NAME_LENGTH	(NAME_MAX - sizeof(".scale") + 1)

/* Name the member that the next faults are about. */
void mpmu_about(struct mpmu_check *check, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(check->member, sizeof(check->member), format, args);
	va_end(args);
}

/* @fixed is the counter whose list @field is in, or NULL for the table's own list. */
void mpmu_about_field(struct mpmu_check *check, const struct mpmu_fixed *fixed,
		      const struct mpmu_field *field)
{
	const struct mpmu_desc *desc = &check->table->desc;
	size_t length;

	if (fixed)
		mpmu_about(check, "fixed[%td].fields[%td]", fixed - desc->fixed,
			   field - fixed->fields);
	else
		mpmu_about(check, "fields[%td]", field - desc->fields);

	length = strlen(check->member);
	if (field->name)
		snprintf(check->member + length, sizeof(check->member) - length, " '%s'",
			 field->name);
}

void mpmu_fault(struct mpmu_check *check, const char *format, ...)
{
	struct va_format why = { .fmt = format };
	va_list args;

	va_start(args, format);
	why.va = &args;
	pr_err("%s: table %s refused: %s %pV\n", check->source, check->table->desc.name ?: "?",
	       check->member, &why);
	va_end(args);
	check->faults++;
}

/* Return true if @value is within the @limit. */
bool mpmu_check_limit(struct mpmu_check *check, const char *what, u64 value, u64 limit)
{
	if (value <= limit)
		return true;

	mpmu_fault(check, "has %s %#llx, above %#llx", what, value, limit);
	return false;
}

void mpmu_check_name(struct mpmu_check *check, const char *name)
{
	if (!mpmu_is_plain_name(name))
		mpmu_fault(check, "is not letters, digits, _ and -");
	mpmu_check_limit(check, "a name of length", strlen(name), MAX_NAME_LENGTH);
}

/* One wrong row would otherwise be reported for each counter, or for each event. */
bool mpmu_was_reported(struct mpmu_check *check, const void *member)
{
	return xa_load(&check->reported, (unsigned long)member);
}

void mpmu_mark_reported(struct mpmu_check *check, const void *member)
{
	if (xa_is_err(xa_store(&check->reported, (unsigned long)member, check, GFP_KERNEL)))
		check->out_of_memory = true;
}
