# A process shows a metric only once it has touched it, and a dead one shows none. So these rules
# compare with what was there in the last day, and take a counter that has just appeared as a rise.

groups:
  - name: midgard
    rules:
      - alert: MidgardUnseen
        expr: absent(midgard_up)
        for: 2m
        labels: { severity: page }
        annotations:
          summary: No Midgard process gives metrics.

      - alert: MidgardServiceDown
        expr: >-
          group by (service) (max_over_time(midgard_up[1d]))
          unless on (service) midgard_up == 1
        for: 1m
        labels: { severity: page }
        annotations:
          summary: No copy of {{ $labels.service }} runs.

      - alert: MidgardCopyLost
        expr: >-
          sum by (service) (midgard_up) > 0
          < max_over_time(sum by (service) (midgard_up)[1d:1m])
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Fewer copies of {{ $labels.service }} run than did.

      - alert: MidgardBrokerAway
        expr: midgard_broker_connected == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: A copy of {{ $labels.service }} cannot reach NATS.

      - alert: MidgardNoLeader
        expr: >-
          group by (world) (max_over_time(midgard_resolver_leading[1d]))
          unless on (world) midgard_resolver_leading == 1
        for: 1m
        labels: { severity: page }
        annotations:
          summary: No resolver leads {{ $labels.world }}, so it takes no commands.

      - alert: MidgardNodeLost
        expr: max by (world) (midgard_replicas_behind) > 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: A NATS node is down, cut off or behind, so {{ $labels.world }} has one copy fewer.

      # The second half is for NATS nodes on hosts of their own, and needs node_exporter there.
      - alert: MidgardDiskLow
        expr: >-
          midgard_disk_free_ratio < 0.15
          or node_filesystem_avail_bytes{job="nats-hosts", fstype!~"tmpfs|squashfs|vfat"}
          / node_filesystem_size_bytes < 0.15
        for: 1m
        labels: { severity: page }
        annotations:
          summary: Only {{ $value | humanizePercentage }} of a disk at {{ $labels.instance }} is free.

      - alert: MidgardBackupStale
        expr: midgard_backup_age_seconds > 120
        for: 1m
        labels: { severity: page }
        annotations:
          summary: The backup has not had a complete pass for {{ $value | humanizeDuration }}.

      - alert: MidgardClockSkew
        expr: >-
          abs(midgard_broker_skew_seconds) > 2
          or abs(midgard_clock_seconds - timestamp(midgard_clock_seconds)) > 2
        for: 1m
        labels: { severity: page }
        annotations:
          summary: >-
            The clock of {{ $labels.service }} at {{ $labels.instance }} is
            {{ $value | humanizeDuration }} from
            {{ if $labels.world }}the broker's{{ else }}that of Prometheus{{ end }}.

      - alert: MidgardWorldStopped
        expr: >-
          increase(midgard_world_stops_total[15m]) > 0
          or (midgard_world_stops_total > 0 unless midgard_world_stops_total offset 15m)
        labels: { severity: warning }
        annotations:
          summary: An error stopped {{ $labels.world }} in {{ $labels.service }}. Read its log.

      - alert: MidgardCauseFailed
        expr: >-
          increase(midgard_failed_causes_total[15m]) > 0
          or (midgard_failed_causes_total > 0 unless midgard_failed_causes_total offset 15m)
        labels: { severity: warning }
        annotations:
          summary: The rules failed in {{ $labels.world }}. See `midgard admin worlds`.

      - alert: MidgardCommandsUnanswered
        expr: >-
          sum by (world) (rate(midgard_commands_total{outcome=~"pending|unavailable"}[5m]))
          / sum by (world) (rate(midgard_commands_total[5m])) > 0.05
        for: 2m
        labels: { severity: page }
        annotations:
          summary: Over 5% of the commands in {{ $labels.world }} get no outcome.

      - alert: MidgardCommandsSlow
        expr: >-
          histogram_quantile(0.99, sum by (world, le) (rate(midgard_command_seconds_bucket[5m]))) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of the commands in {{ $labels.world }} take more than a second.

      - alert: MidgardResolverBehind
        expr: max by (world) (midgard_resolver_lag_seconds) > 5
        for: 2m
        labels: { severity: page }
        annotations:
          summary: The resolver of {{ $labels.world }} is more than 5 s behind its orders.

      - alert: MidgardViewsBehind
        expr: midgard_projection_lag_seconds{service="projector"} > 10
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A projector of {{ $labels.world }} is more than 10 s behind the log.

      - alert: MidgardTimersLate
        expr: >-
          histogram_quantile(
            0.99, sum by (world, le) (rate(midgard_timer_lateness_seconds_bucket[5m]))
          ) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: What falls due in {{ $labels.world }} is recorded more than a second late.
