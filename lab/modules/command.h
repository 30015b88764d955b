/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Commands for the guest tests: writing a word to /sys/kernel/debug/<module>/<command>
 * runs the command in the writer's context, and the write fails with its error.
 * The modules cannot be unloaded: each boot is thrown away.
 */
#ifndef LAB_COMMAND_H
#define LAB_COMMAND_H

#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#define LAB_WORD_SIZE	64

struct lab_command {
	const char *name;
	int (*run)(const char *word);
};

static ssize_t lab_command_write(struct file *file, const char __user *text, size_t size,
				 loff_t *pos)
{
	const struct lab_command *command = file->private_data;
	char word[LAB_WORD_SIZE] = "";

	if (size >= sizeof(word))
		return -ENAMETOOLONG;
	if (copy_from_user(word, text, size))
		return -EFAULT;

	return command->run(strim(word)) ?: size;
}

static const struct file_operations lab_command_fops = {
	.owner = THIS_MODULE,
	.open = simple_open,
	.write = lab_command_write,
};

static inline int lab_commands_create(struct lab_command *command)
{
	struct dentry *dir = debugfs_create_dir(KBUILD_MODNAME, NULL);

	for (; command->name; command++)
		debugfs_create_file(command->name, 0200, dir, command, &lab_command_fops);

	return PTR_ERR_OR_ZERO(dir);
}

#endif
