// SPDX-License-Identifier: GPL-2.0-only
/* The power controller of shape-regions.map: two clock gates and a reset, in one register. */
#include <linux/clk-provider.h>
#include <linux/io.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/platform_device.h>
#include <linux/reset-controller.h>

#define NR_CLOCKS	2
#define POWER_RESET	BIT(8)

static const char *const clock_names[NR_CLOCKS] = { "example_bus", "example_count" };

/* The lab's debug kernels have no reset framework. The test reads this. */
static bool has_reset = IS_ENABLED(CONFIG_RESET_CONTROLLER);
module_param(has_reset, bool, 0444);

struct power {
	void __iomem *reg;
	spinlock_t lock;	/* for @reg */
	struct reset_controller_dev reset;
};

static int set_reset(struct reset_controller_dev *reset, u32 state)
{
	struct power *power = container_of(reset, struct power, reset);
	unsigned long flags;

	spin_lock_irqsave(&power->lock, flags);
	writel((readl(power->reg) & ~POWER_RESET) | state, power->reg);
	spin_unlock_irqrestore(&power->lock, flags);
	return 0;
}

static int power_assert(struct reset_controller_dev *reset, unsigned long id)
{
	return set_reset(reset, POWER_RESET);
}

static int power_deassert(struct reset_controller_dev *reset, unsigned long id)
{
	return set_reset(reset, 0);
}

static const struct reset_control_ops power_reset_ops = {
	.assert = power_assert,
	.deassert = power_deassert,
};

static int add_clocks(struct device *dev, struct power *power)
{
	struct clk_hw_onecell_data *clocks;

	clocks = devm_kzalloc(dev, struct_size(clocks, hws, NR_CLOCKS), GFP_KERNEL);
	if (!clocks)
		return -ENOMEM;
	clocks->num = NR_CLOCKS;
	for (int i = 0; i < NR_CLOCKS; i++) {
		clocks->hws[i] = devm_clk_hw_register_gate(dev, clock_names[i], NULL, 0, power->reg,
							   i, 0, &power->lock);
		if (IS_ERR(clocks->hws[i]))
			return PTR_ERR(clocks->hws[i]);
	}
	return devm_of_clk_add_hw_provider(dev, of_clk_hw_onecell_get, clocks);
}

static int power_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct power *power;
	int ret;

	power = devm_kzalloc(dev, sizeof(*power), GFP_KERNEL);
	if (!power)
		return -ENOMEM;
	power->reg = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(power->reg))
		return PTR_ERR(power->reg);
	spin_lock_init(&power->lock);
	writel(POWER_RESET, power->reg);

	ret = add_clocks(dev, power);
	if (ret)
		return ret;

	if (!has_reset)
		return power_deassert(&power->reset, 0);

	power->reset.ops = &power_reset_ops;
	power->reset.owner = THIS_MODULE;
	power->reset.of_node = dev->of_node;
	power->reset.nr_resets = 1;
	return devm_reset_controller_register(dev, &power->reset);
}

static const struct of_device_id power_of_ids[] = {
	{ .compatible = "example,power-controller" },
	{ }
};
MODULE_DEVICE_TABLE(of, power_of_ids);

static struct platform_driver power_driver = {
	.probe = power_probe,
	.driver.name = KBUILD_MODNAME,
	.driver.of_match_table = power_of_ids,
};
module_platform_driver(power_driver);

MODULE_DESCRIPTION("Clocks and a reset for a reference shape");
MODULE_LICENSE("GPL");
