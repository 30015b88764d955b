// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference APMT: Tegra410's fabric and PCIe PMUs, at made-up addresses.
 * cspmu-tegra410-pcie.asl has the device that the last two nodes name, and
 * cspmu.asl explains the fields.
 */
                 Signature : "APMT"
              Table Length : 000000CC
                  Revision : 00
                  Checksum : 00
                    Oem ID : "MMIOPM"
              Oem Table ID : "TEGRA410"
              Oem Revision : 00000001
           Asl Compiler ID : "INTL"
     Asl Compiler Revision : 00000000

/* nvidia_ucf_pmu_0 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 04
    Unique Node Identifier : 00000045
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000002
       Page 0 Base Address : 0000130000050000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000F5
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* nvidia_pcie_pmu_1_rc_5 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 03
    Unique Node Identifier : 00000046
     Primary Node Instance : 303831314144564E // "NVDA1180"
   Secondary Node Instance : 00000021
       Page 0 Base Address : 0000130000060000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000F6
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 11000000
         Implementation ID : 00000000

/* nvidia_pcie_tgt_pmu_1_rc_5 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 03
    Unique Node Identifier : 00000048
     Primary Node Instance : 303831314144564E // "NVDA1180"
   Secondary Node Instance : 00000021
       Page 0 Base Address : 0000130000090000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000FA
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 11000000
         Implementation ID : 00000000
