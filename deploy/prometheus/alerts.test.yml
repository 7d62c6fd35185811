# promtool test rules alerts.test.yml

rule_files: [alerts.yml]

tests:
  - name: a healthy world with a standby raises nothing
    interval: 1m
    input_series:
      - { series: 'midgard_up{service="resolver",instance="a"}', values: 1x30 }
      - { series: 'midgard_up{service="resolver",instance="b"}', values: 1x30 }
      - { series: 'midgard_broker_connected{service="resolver"}', values: 1x30 }
      - { series: 'midgard_resolver_leading{world="w",instance="a"}', values: 1x9 0x20 }
      - { series: 'midgard_resolver_leading{world="w",instance="b"}', values: 0x9 1x20 }
      - { series: 'midgard_failed_causes_total{world="w"}', values: 1x30 }
      - { series: 'midgard_world_stops_total{world="w"}', values: 1x30 }
      - { series: 'midgard_commands_total{world="w",outcome="refused"}', values: 0+100x30 }
      - { series: 'midgard_commands_total{world="w",outcome="pending"}', values: 0+1x30 }
      - { series: 'midgard_command_seconds_bucket{world="w",le="0.1"}', values: 0+100x30 }
      - { series: 'midgard_command_seconds_bucket{world="w",le="+Inf"}', values: 0+100x30 }
      - { series: 'midgard_timer_lateness_seconds_bucket{world="w",le="0.1"}', values: 0+9x30 }
      - { series: 'midgard_timer_lateness_seconds_bucket{world="w",le="+Inf"}', values: 0+9x30 }
      - { series: 'midgard_resolver_lag_seconds{world="w"}', values: 1x30 }
      - { series: 'midgard_projection_lag_seconds{world="w",service="projector"}', values: 1x30 }
      - { series: 'midgard_replicas_behind{world="w",instance="a"}', values: 0x30 }
      - { series: 'midgard_disk_free_ratio{service="gateway"}', values: 0.2x30 }
      - { series: 'midgard_backup_age_seconds{service="backup"}', values: 1x30 }
      - { series: 'midgard_broker_skew_seconds{world="w"}', values: -1x30 }
      - { series: 'midgard_clock_seconds{service="map"}', values: 1+60x30 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 25m, exp_samples: [] }

  - name: nothing is scraped
    interval: 1m
    promql_expr_test:
      - expr: &firing count by (alertname, service, world) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - { labels: '{alertname="MidgardUnseen"}', value: 1 }

  - name: processes vanish
    interval: 1m
    input_series:
      - { series: 'midgard_up{service="resolver"}', values: 1x4 stale }
      - { series: 'midgard_resolver_leading{world="w"}', values: 1x4 stale }
      - { series: 'midgard_up{service="map",instance="a"}', values: 1x4 stale }
      - { series: 'midgard_up{service="map",instance="b"}', values: 1x20 }
      - { series: 'midgard_up{service="holds"}', values: 1x4 0x15 }
      - { series: 'midgard_broker_connected{service="map"}', values: 1x4 0x15 }
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="MidgardServiceDown",service="resolver"}', value: 1 }
          - { labels: '{alertname="MidgardServiceDown",service="holds"}', value: 1 }
          - { labels: '{alertname="MidgardCopyLost",service="map"}', value: 1 }
          - { labels: '{alertname="MidgardBrokerAway",service="map"}', value: 1 }
          - { labels: '{alertname="MidgardNoLeader",world="w"}', value: 1 }

  - name: a first failure counts, and so does a later one
    interval: 1m
    input_series:
      - { series: 'midgard_up{service="resolver"}', values: 1x30 }
      - { series: 'midgard_failed_causes_total{world="first"}', values: _x20 1x10 }
      - { series: 'midgard_failed_causes_total{world="later"}', values: 1x19 2x10 }
      - { series: 'midgard_world_stops_total{world="first"}', values: _x20 1x10 }
      - { series: 'midgard_world_stops_total{world="later"}', values: 1x19 2x10 }
    promql_expr_test:
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - { labels: '{alertname="MidgardCauseFailed",world="first"}', value: 1 }
          - { labels: '{alertname="MidgardCauseFailed",world="later"}', value: 1 }
          - { labels: '{alertname="MidgardWorldStopped",world="first"}', value: 1 }
          - { labels: '{alertname="MidgardWorldStopped",world="later"}', value: 1 }

  - name: a world is overloaded
    interval: 1m
    input_series:
      - { series: 'midgard_up{service="resolver"}', values: 1x15 }
      - { series: 'midgard_commands_total{world="w",outcome="done"}', values: 0+90x15 }
      - { series: 'midgard_commands_total{world="w",outcome="unavailable"}', values: 0+10x15 }
      - { series: 'midgard_command_seconds_bucket{world="w",le="1.0"}', values: 0+90x15 }
      - { series: 'midgard_command_seconds_bucket{world="w",le="5.0"}', values: 0+100x15 }
      - { series: 'midgard_command_seconds_bucket{world="w",le="+Inf"}', values: 0+100x15 }
      - { series: 'midgard_timer_lateness_seconds_bucket{world="w",le="1.0"}', values: 0+1x15 }
      - { series: 'midgard_timer_lateness_seconds_bucket{world="w",le="5.0"}', values: 0+9x15 }
      - { series: 'midgard_timer_lateness_seconds_bucket{world="w",le="+Inf"}', values: 0+9x15 }
      - { series: 'midgard_resolver_lag_seconds{world="w"}', values: 6x15 }
      - { series: 'midgard_projection_lag_seconds{world="w",service="projector"}', values: 11x15 }
      - { series: 'midgard_projection_lag_seconds{world="w",service="gateway"}', values: 11x15 }
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="MidgardCommandsUnanswered",world="w"}', value: 1 }
          - { labels: '{alertname="MidgardCommandsSlow",world="w"}', value: 1 }
          - { labels: '{alertname="MidgardTimersLate",world="w"}', value: 1 }
          - { labels: '{alertname="MidgardResolverBehind",world="w"}', value: 1 }
          - { labels: '{alertname="MidgardViewsBehind",world="w",service="projector"}', value: 1 }

  - name: the hosts are in trouble
    interval: 1m
    input_series:
      - { series: 'midgard_up{service="resolver"}', values: 1x15 }
      - { series: 'midgard_replicas_behind{world="w"}', values: 1x15 }
      - { series: 'midgard_disk_free_ratio{service="gateway"}', values: 0.1x15 }
      - { series: 'node_filesystem_avail_bytes{job="nats-hosts",fstype="ext4"}', values: 1x15 }
      - { series: 'node_filesystem_size_bytes{job="nats-hosts",fstype="ext4"}', values: 10x15 }
      - { series: 'midgard_backup_age_seconds{service="backup"}', values: 0+60x15 }
      - { series: 'midgard_broker_skew_seconds{world="w"}', values: -3x15 }
      - { series: 'midgard_clock_seconds{service="map"}', values: 3+60x15 }
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="MidgardNodeLost",world="w"}', value: 1 }
          - { labels: '{alertname="MidgardDiskLow",service="gateway"}', value: 1 }
          - { labels: '{alertname="MidgardDiskLow"}', value: 1 }
          - { labels: '{alertname="MidgardBackupStale",service="backup"}', value: 1 }
          - { labels: '{alertname="MidgardClockSkew",world="w"}', value: 1 }
          - { labels: '{alertname="MidgardClockSkew",service="map"}', value: 1 }
