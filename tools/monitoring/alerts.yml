# SPDX-License-Identifier: GPL-2.0-only
# Prometheus's alerting rules for "mmio-pmu serve".
groups:
  - name: mmio-pmu
    rules:
      - alert: MmioPmuMissing
        expr: mmio_pmu_up == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.pmu }} on {{ $labels.instance }} does not count;
            mmio_pmu_standing has the reason.

      - alert: MmioPmuNothingToCount
        expr: mmio_pmu_build_info unless on (job, instance) mmio_pmu_up
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The exporter on {{ $labels.instance }} has found no PMU; see mmio-pmu list.

      - alert: MmioPmuStale
        expr: time() - mmio_pmu_last_read_timestamp_seconds > 300
        labels:
          severity: warning
        annotations:
          summary: The exporter on {{ $labels.instance }} has stopped, and left its textfile.

      - alert: MmioPmuThinlyMeasured
        expr: min by (job, instance, pmu) (rate(mmio_pmu_measured_seconds_total[5m])) < 0.25
        for: 15m
        labels:
          severity: info
        annotations:
          summary: >-
            {{ $labels.pmu }} on {{ $labels.instance }} has counters for only
            {{ $value | humanizePercentage }} of the time, so its values are estimates.

      - alert: MmioPmuImpossibleValue
        expr: >-
          group by (job, instance, metric, reason) (mmio_pmu_standing{standing="impossible"})
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.metric }} on {{ $labels.instance }} cannot be true ({{ $labels.reason }}).

      # No level means saturation on every machine: set yours. A peak without a socket is the
      # whole machine's.
      - alert: MmioPmuMemoryNearPeak
        expr: >-
          (sum by (job, instance, socket) (rate(mmio_pmu_memory_bytes_total[5m]))
          / on (job, instance, socket) mmio_pmu_memory_peak_bytes_per_second{socket!=""}
          or sum by (job, instance) (rate(mmio_pmu_memory_bytes_total[5m]))
          / on (job, instance) mmio_pmu_memory_peak_bytes_per_second{socket=""}) > 0.7
        for: 15m
        labels:
          severity: info
        annotations:
          summary: >-
            Memory on {{ $labels.instance }}{{ with $labels.socket }}, socket {{ . }},{{ end }}
            moves {{ $value | humanizePercentage }} of its peak.

      # An idle socket is always uneven, so it must be moving 1 GB/s.
      - alert: MmioPmuUnevenChannels
        expr: >-
          max by (job, instance, socket) (rate(mmio_pmu_memory_bytes_total[5m]))
          / avg by (job, instance, socket) (rate(mmio_pmu_memory_bytes_total[5m])) > 2
          and sum by (job, instance, socket) (rate(mmio_pmu_memory_bytes_total[5m])) > 1e9
        for: 30m
        labels:
          severity: info
        annotations:
          summary: >-
            A memory channel of socket {{ $labels.socket }} on {{ $labels.instance }} moves
            {{ $value | printf "%.1f" }} times the mean.
