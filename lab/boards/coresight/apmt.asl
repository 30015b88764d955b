// SPDX-License-Identifier: GPL-2.0-only
/*
 * Every node type, both kinds of affinity and every flag. The devices file says
 * what each PMU is. No number in a name equals the probe index or, but for
 * memory controllers, the node's identifier, so a name made from the wrong
 * field shows.
 */
                 Signature : "APMT"
              Table Length : 000002FC
                  Revision : 00
                  Checksum : 00
                    Oem ID : "MMIOPM"
              Oem Table ID : "CORESGHT"
              Oem Revision : 00000001
           Asl Compiler ID : "INTL"
     Asl Compiler Revision : 00000000

/* arm_cspmu_mc_20 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 00000014
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000110000000000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000D8
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_smmu_3 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 01
    Unique Node Identifier : 00000015
     Primary Node Instance : 0000000000000003
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000110000020000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000D9
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000001
            Interrupt Mode : 1
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_pcie_5 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 02
    Unique Node Identifier : 00000016
     Primary Node Instance : 0000000000000005
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000110000040000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 00000000
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_cache_7 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 04
    Unique Node Identifier : 00000017
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000007
       Page 0 Base Address : 0000110000060000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000DA
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_cache_8 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 04
    Unique Node Identifier : 00000018
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000008
       Page 0 Base Address : 0000110000080000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000DA
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_mc_25 */
       Length of APMT Node : 0038
                Node Flags : 06
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 1
                 Node Type : 00
    Unique Node Identifier : 00000019
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 00001100000A0000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000DB
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_mc_26 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 0000001A
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 00001100000C0000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000DC
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 7771243B

/* arm_cspmu_mc_27 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 0000001B
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 00001100000E0000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000DD
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_mc_28 */
       Length of APMT Node : 0038
                Node Flags : 06
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 1
                 Node Type : 00
    Unique Node Identifier : 0000001C
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000110000100000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000DE
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_mc_29 */
       Length of APMT Node : 0038
                Node Flags : 03
       Dual Page Extension : 1
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 0000001D
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000110000120000
       Page 1 Base Address : 0000110000130000
     Overflow Interrupt ID : 000000DF
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_mc_30 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 0000001E
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000110000140000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000E0
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_mc_31 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 0000001F
     Primary Node Instance : 0000000000000001
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000110000160000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000E1
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 11000000
         Implementation ID : 00000000

/* arm_cspmu_acpi_ACPI0007_1 */
       Length of APMT Node : 0038
                Node Flags : 04
       Dual Page Extension : 0
   Processor Affinity Type : 0
     64-bit Atomic Support : 1
                 Node Type : 03
    Unique Node Identifier : 00000020
     Primary Node Instance : 3730303049504341 // ACPI0007, little-endian
   Secondary Node Instance : 00000001
       Page 0 Base Address : 0000110000180000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 00000000
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 00000001
         Implementation ID : 00000000
