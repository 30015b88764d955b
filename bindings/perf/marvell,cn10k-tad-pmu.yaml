# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
%YAML 1.2
---
$id: http://devicetree.org/schemas/perf/marvell,cn10k-tad-pmu.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Marvell CN10K LLC-TAD PMU

maintainers:
  - mmio-pmu project <mmio-pmu@example.org>

description:
  The last-level cache is made of slices, called tag-and-data units (TADs), that
  lie at a fixed distance from each other. Each has eight 64-bit counters and no
  interrupt. One node describes all the slices.

properties:
  compatible:
    const: marvell,cn10k-tad-pmu

  reg:
    items:
      - description: From the start of slice 0 to at least the end of the last slice's PMU page

  numa-node-id: true

  marvell,tad-cnt:
    $ref: /schemas/types.yaml#/definitions/uint32
    description: Number of slices.

  marvell,tad-page-size:
    $ref: /schemas/types.yaml#/definitions/uint32
    description: Distance in bytes from one slice to the next.

  marvell,tad-pmu-page-size:
    $ref: /schemas/types.yaml#/definitions/uint32
    description:
      Size in bytes of the PMU page, which is at the start of each slice. The
      registers take 0x940 bytes.

  tad-cnt:
    $ref: /schemas/types.yaml#/definitions/uint32
    description: Old spelling of marvell,tad-cnt.
    deprecated: true

  tad-page-size:
    $ref: /schemas/types.yaml#/definitions/uint32
    description: Old spelling of marvell,tad-page-size.
    deprecated: true

  tad-pmu-page-size:
    $ref: /schemas/types.yaml#/definitions/uint32
    description: Old spelling of marvell,tad-pmu-page-size.
    deprecated: true

required:
  - compatible
  - reg

allOf:
  - anyOf:
      - required: [ 'marvell,tad-cnt' ]
      - required: [ tad-cnt ]
  - anyOf:
      - required: [ 'marvell,tad-page-size' ]
      - required: [ tad-page-size ]
  - anyOf:
      - required: [ 'marvell,tad-pmu-page-size' ]
      - required: [ tad-pmu-page-size ]

additionalProperties: false

examples:
  - |
    // A CN106 with 24 cores
    soc {
        #address-cells = <2>;
        #size-cells = <2>;

        pmu@87e280000000 {
            compatible = "marvell,cn10k-tad-pmu";
            reg = <0x87e2 0x80000000 0x0 0x30000000>;
            marvell,tad-cnt = <48>;
            marvell,tad-page-size = <0x1000000>;
            marvell,tad-pmu-page-size = <0x1000>;
        };
    };
