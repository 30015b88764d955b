# SPDX-License-Identifier: GPL-2.0
# For "promtool test rules". Each alert has a machine that must fire and one that must not.
rule_files: [../../tools/monitoring/alerts.yml]
tests:
  - name: a PMU that stays away, and one that returns
    interval: 1m
    input_series:
      - {series: 'mmio_pmu_up{instance="a",pmu="tad"}', values: 1 0x20}
      - {series: 'mmio_pmu_up{instance="b",pmu="tad"}', values: 1 0x5 1x15}
    alert_rule_test:
      - {eval_time: 5m, alertname: MmioPmuMissing}
      - eval_time: 12m
        alertname: MmioPmuMissing
        exp_alerts:
          - exp_labels: {instance: a, pmu: tad, severity: warning}
            exp_annotations:
              summary: tad on a does not count; mmio_pmu_standing has the reason.

  - name: an exporter without PMUs
    interval: 1m
    input_series:
      - {series: 'mmio_pmu_build_info{instance="a"}', values: 1x20}
      - {series: 'mmio_pmu_build_info{instance="b"}', values: 1x20}
      - {series: 'mmio_pmu_up{instance="b",pmu="tad"}', values: 1x20}
    alert_rule_test:
      - eval_time: 12m
        alertname: MmioPmuNothingToCount
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations:
              summary: The exporter on a has found no PMU; see mmio-pmu list.

  - name: a textfile that stands still
    interval: 1m
    input_series:
      - {series: 'mmio_pmu_last_read_timestamp_seconds{instance="a"}', values: 0 60x20}
      - {series: 'mmio_pmu_last_read_timestamp_seconds{instance="b"}', values: 0+60x20}
    alert_rule_test:
      - {eval_time: 5m, alertname: MmioPmuStale}
      - eval_time: 7m
        alertname: MmioPmuStale
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations:
              summary: The exporter on a has stopped, and left its textfile.

  - name: a tenth of the time measured, and half
    interval: 1m
    input_series:
      - {series: 'mmio_pmu_measured_seconds_total{instance="a",pmu="tad"}', values: 0+6x30}
      - {series: 'mmio_pmu_measured_seconds_total{instance="b",pmu="tad"}', values: 0+30x30}
    alert_rule_test:
      - eval_time: 25m
        alertname: MmioPmuThinlyMeasured
        exp_alerts:
          - exp_labels: {instance: a, pmu: tad, severity: info}
            exp_annotations:
              summary: tad on a has counters for only 10% of the time, so its values are estimates.

  - name: an uneven socket, an even one, and an uneven one that is idle
    interval: 1m
    input_series:
      - series: mmio_pmu_memory_bytes_total{instance="a",socket="0",pmu="0"}
        values: 0+600e9x40
      - series: mmio_pmu_memory_bytes_total{instance="a",socket="0",pmu="1"}
        values: 0+60e9x40
      - series: mmio_pmu_memory_bytes_total{instance="a",socket="0",pmu="2"}
        values: 0+60e9x40
      - series: mmio_pmu_memory_bytes_total{instance="a",socket="1",pmu="3"}
        values: 0+600e9x40
      - series: mmio_pmu_memory_bytes_total{instance="a",socket="1",pmu="4"}
        values: 0+500e9x40
      - series: mmio_pmu_memory_bytes_total{instance="b",socket="0",pmu="0"}
        values: 0+600e6x40
      - series: mmio_pmu_memory_bytes_total{instance="b",socket="0",pmu="1"}
        values: 0x40
      - series: mmio_pmu_memory_bytes_total{instance="b",socket="0",pmu="2"}
        values: 0x40
    alert_rule_test:
      - eval_time: 35m
        alertname: MmioPmuUnevenChannels
        exp_alerts:
          - exp_labels: {instance: a, socket: "0", severity: info}
            exp_annotations:
              summary: A memory channel of socket 0 on a moves 2.5 times the mean.

  - name: a value that stays impossible, and one that is missing
    interval: 1m
    input_series:
      - series: mmio_pmu_standing{instance="a",metric="m",standing="impossible",reason="above_peak"}
        values: 1x20
      - series: mmio_pmu_standing{instance="b",metric="m",standing="missing",reason="down"}
        values: 1x20
    alert_rule_test:
      - eval_time: 12m
        alertname: MmioPmuImpossibleValue
        exp_alerts:
          - exp_labels: {instance: a, metric: m, reason: above_peak, severity: warning}
            exp_annotations:
              summary: m on a cannot be true (above_peak).

  - name: a socket near its peak, one far from it, and a machine that has only one peak
    interval: 1m
    input_series:
      - {series: 'mmio_pmu_memory_bytes_total{instance="a",socket="0"}', values: 0+4800x30}
      - {series: 'mmio_pmu_memory_bytes_total{instance="a",socket="1"}', values: 0+3000x30}
      - {series: 'mmio_pmu_memory_peak_bytes_per_second{instance="a",socket="0"}', values: 100x30}
      - {series: 'mmio_pmu_memory_peak_bytes_per_second{instance="a",socket="1"}', values: 100x30}
      - {series: 'mmio_pmu_memory_bytes_total{instance="b",socket="0"}', values: 0+3000x30}
      - {series: 'mmio_pmu_memory_bytes_total{instance="b",socket="1"}', values: 0+2400x30}
      - {series: 'mmio_pmu_memory_peak_bytes_per_second{instance="b"}', values: 100x30}
    alert_rule_test:
      - eval_time: 25m
        alertname: MmioPmuMemoryNearPeak
        exp_alerts:
          - exp_labels: {instance: a, socket: "0", severity: info}
            exp_annotations:
              summary: Memory on a, socket 0, moves 80% of its peak.
          - exp_labels: {instance: b, severity: info}
            exp_annotations:
              summary: Memory on b moves 90% of its peak.
