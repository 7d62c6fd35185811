# For `serve --metrics-port 9400` and `backup --follow --metrics-port 9401` on this machine.

global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]

scrape_configs:
  - job_name: midgard
    static_configs:
      - targets: ["127.0.0.1:9400", "127.0.0.1:9401"]
