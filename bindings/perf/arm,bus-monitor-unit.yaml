# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
%YAML 1.2
---
$id: http://devicetree.org/schemas/perf/arm,bus-monitor-unit.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Arm Bus Monitor Unit

maintainers:
  - mmio-pmu project <mmio-pmu@example.org>

description:
  A Bus Monitor Unit counts the transactions at up to 16 interfaces. Each
  interface has a page of 64-bit counters, and a register at the start of the
  range says where those pages are.

properties:
  compatible:
    const: arm,bus-monitor-unit

  reg:
    maxItems: 1

  interrupts:
    items:
      - description: A counter of any interface has overflowed

  label:
    description: What the unit monitors. It becomes a part of the PMU's name.

  numa-node-id: true

required:
  - compatible
  - reg
  - label

additionalProperties: false

examples:
  - |
    pmu@20000000 {
        compatible = "arm,bus-monitor-unit";
        reg = <0x20000000 0x20000>;
        label = "pcie0";
    };
