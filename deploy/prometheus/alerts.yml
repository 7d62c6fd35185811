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
