# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
%YAML 1.2
---
$id: http://devicetree.org/schemas/perf/example,zenith-mc-pmu.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Zenith memory controller PMU

maintainers:
  - mmio-pmu project <mmio-pmu@example.org>

properties:
  compatible:
    const: example,zenith-mc-pmu

  reg:
    maxItems: 1

required:
  - compatible
  - reg

additionalProperties: false

examples:
  - |
    pmu@1000 {
        compatible = "example,zenith-mc-pmu";
        reg = <0x1000 0x1000>;
    };
