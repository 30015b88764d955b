// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference APMT: a generic CoreSight PMU on a cache. A machine has one APMT,
 * with the nodes of all its PMUs. iasl fills in the checksum.
 * Documentation/firmware.rst explains the fields.
 */
                 Signature : "APMT"
              Table Length : 0000005C         // 36, and 56 a node
                  Revision : 00
                  Checksum : 00
                    Oem ID : "MMIOPM"
              Oem Table ID : "CSPMU   "
              Oem Revision : 00000001
           Asl Compiler ID : "INTL"
     Asl Compiler Revision : 00000000

/* arm_cspmu_cache_1 */
       Length of APMT Node : 0038
                Node Flags : 06               // The sum of the next three bits
       Dual Page Extension : 0                // 1: counters are on page 1
   Processor Affinity Type : 1                // 0: one processor; 1: a container
     64-bit Atomic Support : 1                // 0: wide counters are read in halves
                 Node Type : 04               // CPU cache
    Unique Node Identifier : 00000004
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000001         // Cache ID in the PPTT
       Page 0 Base Address : 0000100000100000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000D4         // GSIV; 0 for none
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0                // 0: level; 1: edge
            Interrupt Type : 0
        Processor Affinity : 10000000         // _UID of an ACPI0010 in the DSDT
         Implementation ID : 00000000         // Replaces PMIIDR unless 0
