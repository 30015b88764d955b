# SPDX-License-Identifier: GPL-2.0-only

# Outside a kernel tree no Kconfig has run, so build whatever this kernel can take.
ifneq ($(KBUILD_EXTMOD),)
# BEGIN make generate: options
mpmu_options := DRW BMU CSPMU DMC620 SMMUV3 FUJITSU HISI DDR PEM TAD IMX9_DDR QCOM_L3
# END make generate
$(foreach part,$(mpmu_options),$(eval CONFIG_MMIO_PMU_$(part) := m))
CONFIG_MMIO_PMU := m
CONFIG_MMIO_PMU_CHECK := m
CONFIG_MMIO_PMU_APMT := $(if $(CONFIG_ACPI),m)
CONFIG_MMIO_PMU_KUNIT_TEST := $(if $(CONFIG_KUNIT),m)
endif

# Before Linux 6.10, $(src) in a kernel tree is relative to $(srctree).
mpmu_src := $(if $(wildcard $(src)/framework/mmio_pmu.h),,$(srctree)/)$(src)
ccflags-y += -I$(mpmu_src)/framework
GCOV_PROFILE := $(MPMU_GCOV)

# The core comes first: built in, it must start before the tables.
obj-$(CONFIG_MMIO_PMU) += mmio_pmu.o
mmio_pmu-y := $(addprefix framework/table/,check.o check-fields.o claim.o compile.o encode.o \
	fault.o field.o layout.o names.o pool.o)
mmio_pmu-y += $(addprefix framework/perf/,commit.o count.o credit.o gate.o group.o halt.o \
	health.o interrupt.o migrate.o open.o overflow.o pmu.o poll.o read.o recover.o \
	regs.o restart.o setup.o use.o)
mmio_pmu-y += $(addprefix framework/device/,child.o cpu.o driver.o firmware.o irq.o map.o \
	match.o name.o power.o probe.o remove.o retry.o sysfs.o topology.o)
mmio_pmu-y += $(addprefix framework/compat/,perf-bugs.o perf-time.o versions.o)
mmio_pmu-$(CONFIG_ACPI) += acpi/apmt_decode.o acpi/describe.o

obj-$(CONFIG_MMIO_PMU_CHECK) += mmio_pmu_check.o
mmio_pmu_check-y := $(addprefix framework/selftest/,constraints.o counting.o events.o filters.o \
	measure.o module.o registers.o report.o run.o survey.o switching.o traffic.o wraps.o)
ifneq ($(CONFIG_MMIO_PMU_CHECK),)
mmio_pmu-y += framework/perf/selftest.o
endif

obj-$(CONFIG_MMIO_PMU_APMT) += mmio_pmu_apmt.o
mmio_pmu_apmt-y := acpi/apmt_devices.o

# BEGIN make generate: modules
obj-$(CONFIG_MMIO_PMU_DRW) += mmio_pmu_drw.o
mmio_pmu_drw-y := vendors/alibaba/drw.o

obj-$(CONFIG_MMIO_PMU_BMU) += mmio_pmu_bmu.o
mmio_pmu_bmu-y := vendors/arm/bmu.o

obj-$(CONFIG_MMIO_PMU_CSPMU) += mmio_pmu_cspmu.o
mmio_pmu_cspmu-y := vendors/arm/cspmu.o vendors/ampere/cspmu-mcu.o \
	vendors/arm/cspmu-system.o vendors/nvidia/cspmu-grace.o vendors/nvidia/cspmu-tegra410.o

obj-$(CONFIG_MMIO_PMU_DMC620) += mmio_pmu_dmc620.o
mmio_pmu_dmc620-y := vendors/arm/dmc620.o

obj-$(CONFIG_MMIO_PMU_SMMUV3) += mmio_pmu_smmuv3.o
mmio_pmu_smmuv3-y := vendors/arm/smmuv3.o

obj-$(CONFIG_MMIO_PMU_FUJITSU) += mmio_pmu_fujitsu.o
mmio_pmu_fujitsu-y := vendors/fujitsu/fujitsu.o

obj-$(CONFIG_MMIO_PMU_HISI) += mmio_pmu_hisi.o
mmio_pmu_hisi-y := vendors/hisilicon/hisi.o vendors/hisilicon/cpa.o \
	vendors/hisilicon/ddrc.o vendors/hisilicon/hha.o vendors/hisilicon/its.o \
	vendors/hisilicon/l3c.o vendors/hisilicon/mn.o vendors/hisilicon/noc.o \
	vendors/hisilicon/pa.o vendors/hisilicon/sllc.o vendors/hisilicon/uc.o

obj-$(CONFIG_MMIO_PMU_DDR) += mmio_pmu_ddr.o
mmio_pmu_ddr-y := vendors/marvell/ddr.o

obj-$(CONFIG_MMIO_PMU_PEM) += mmio_pmu_pem.o
mmio_pmu_pem-y := vendors/marvell/pem.o

obj-$(CONFIG_MMIO_PMU_TAD) += mmio_pmu_tad.o
mmio_pmu_tad-y := vendors/marvell/tad.o

obj-$(CONFIG_MMIO_PMU_IMX9_DDR) += mmio_pmu_imx9_ddr.o
mmio_pmu_imx9_ddr-y := vendors/nxp/imx9_ddr.o

obj-$(CONFIG_MMIO_PMU_QCOM_L3) += mmio_pmu_qcom_l3.o
mmio_pmu_qcom_l3-y := vendors/qualcomm/qcom_l3.o
# END make generate

# Each module gets the version through its first object.
$(foreach module,$(obj-m),$(eval \
	CFLAGS_$(firstword $($(module:.o=-y))) += -include $(mpmu_src)/framework/version.h))

# Packages and kernel trees leave these out.
-include $(mpmu_src)/framework/arch/Kbuild $(mpmu_src)/kunit/Kbuild

# Last, as it makes all the objects above wait for its probes.
include $(mpmu_src)/framework/compat/Kbuild
