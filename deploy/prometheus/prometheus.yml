# For compose.yaml. For any other cluster, add each process's --metrics-port to serve.yml.

global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: midgard
    # A service's name has an address for each copy that runs.
    dns_sd_configs:
      - type: A
        port: 9400
        names:
          - resolver
          - villages
          - movements
          - combat
          - map
          - alliances
          - admin
          - holds
          - feed
          - projector-1
          - projector-2
          - gateway-1
          - gateway-2
          - backup
