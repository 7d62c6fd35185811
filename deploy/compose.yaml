# The whole cluster on one host. docs/running.md explains it, and says what has not been run.
#   deploy/make-env && docker compose --file deploy/compose.yaml up --build --detach
#
# Every secret is written ${NAME:?}, which refuses an empty value. NATS would accept one.

name: midgard

x-container: &container
  image: midgard
  pull_policy: never
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [bus]
  restart: unless-stopped
  stop_grace_period: 30s
  logging: { driver: local }

x-probe: &probe
  interval: 5s
  timeout: 3s
  retries: 12
  start_period: 2m

# A cluster needs NATS 2.12 or later to survive the loss of a disk.
x-node: &node
  <<: *container
  image: nats:2.15.1-alpine
  pull_policy: missing
  entrypoint: [nats-server]
  command: [--config, /etc/midgard/nats/node.conf, --http_port, "8222"]
  # The user of Midgard's own image, which made the volumes of the first release.
  user: "10001:10001"
  depends_on:
    node-volumes: { condition: service_completed_successfully }
  healthcheck:
    <<: *probe
    test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:8222/healthz"]

# NATS reads these as it does its own files, so the inner quotes belong to the values.
x-node-environment: &node-environment
  MIDGARD_NODE_LISTEN: '"0.0.0.0:4222"'
  MIDGARD_NODE_ROUTE_LISTEN: '"0.0.0.0:6222"'
  MIDGARD_NODE_ROUTES: >-
    ["nats://route:${MIDGARD_ROUTE_PASSWORD:?}@nats-1:6222",
    "nats://route:${MIDGARD_ROUTE_PASSWORD:?}@nats-2:6222",
    "nats://route:${MIDGARD_ROUTE_PASSWORD:?}@nats-3:6222"]
  MIDGARD_NODE_STORE: '"/var/lib/midgard/nats"'
  MIDGARD_ROUTE_PASSWORD: '"${MIDGARD_ROUTE_PASSWORD:?}"'
  MIDGARD_OWNER_PASSWORD: '"${MIDGARD_OWNER_PASSWORD:?}"'
  MIDGARD_RESOLVER_PASSWORD: '"${MIDGARD_RESOLVER_PASSWORD:?}"'
  MIDGARD_COMMANDS_PASSWORD: '"${MIDGARD_COMMANDS_PASSWORD:?}"'
  MIDGARD_HOLDS_PASSWORD: '"${MIDGARD_HOLDS_PASSWORD:?}"'
  MIDGARD_PROJECTOR_PASSWORD: '"${MIDGARD_PROJECTOR_PASSWORD:?}"'
  MIDGARD_GATEWAY_PASSWORD: '"${MIDGARD_GATEWAY_PASSWORD:?}"'
  MIDGARD_BACKUP_PASSWORD: '"${MIDGARD_BACKUP_PASSWORD:?}"'
  MIDGARD_READER_PASSWORD: '"${MIDGARD_READER_PASSWORD:?}"'
  MIDGARD_CLIENT_PASSWORD: '"${MIDGARD_CLIENT_PASSWORD:?}"'
  MIDGARD_FEED_PASSWORD: '"${MIDGARD_FEED_PASSWORD:?}"'
  MIDGARD_PUBLISHER_PASSWORD: '"${MIDGARD_PUBLISHER_PASSWORD:?}"'
  MIDGARD_SUBSCRIBER_PASSWORD: '"${MIDGARD_SUBSCRIBER_PASSWORD:?}"'

x-nodes-healthy: &nodes-healthy
  nats-1: { condition: service_healthy }
  nats-2: { condition: service_healthy }
  nats-3: { condition: service_healthy }

x-service: &service
  <<: *container
  depends_on:
    prepare: { condition: service_completed_successfully }

x-metrics: &metrics
  MIDGARD_METRICS_HOST: 0.0.0.0
  MIDGARD_METRICS_PORT: "9400"

x-command-service: &command-service
  <<: *service
  deploy: { replicas: 2 }
  environment:
    <<: *metrics
    MIDGARD_NATS: nats://commands:${MIDGARD_COMMANDS_PASSWORD:?}@nats-1:4222,nats-2:4222,nats-3:4222

x-projector: &projector
  <<: *service
  command: [service, projector, --data, /var/lib/midgard]
  environment:
    <<: *metrics
    MIDGARD_NATS: nats://projector:${MIDGARD_PROJECTOR_PASSWORD:?}@nats-1:4222,nats-2:4222,nats-3:4222

x-gateway: &gateway
  <<: *service
  command: [service, gateway, --host, 0.0.0.0, --port, "8000"]
  networks: [bus, edge]
  environment:
    <<: *metrics
    MIDGARD_NATS: nats://gateway:${MIDGARD_GATEWAY_PASSWORD:?}@nats-1:4222,nats-2:4222,nats-3:4222
    MIDGARD_TRUSTED_PROXY:
    MIDGARD_CORS_ORIGIN:
  healthcheck:
    <<: *probe
    test: [CMD, curl, --fail, --silent, "http://localhost:8000/readyz"]

x-owner-environment: &owner-environment
  MIDGARD_NATS: nats://owner:${MIDGARD_OWNER_PASSWORD:?}@nats-1:4222,nats-2:4222,nats-3:4222
  MIDGARD_OPERATOR_TOKEN: ${MIDGARD_OPERATOR_TOKEN:?}

x-tool: &tool
  <<: *container
  profiles: [tools]
  restart: "no"

services:
  # Docker gives a new volume the owner of the folder that it is first mounted on. NATS's image has
  # no folder that its user may write to, so Midgard's image mounts the nodes' volumes first.
  node-volumes:
    <<: *container
    # The image is built once, here.
    build: { context: .., dockerfile: deploy/Dockerfile }
    entrypoint: ["true"]
    restart: "no"
    volumes: ["nats-1:/var/lib/nats-1", "nats-2:/var/lib/nats-2", "nats-3:/var/lib/nats-3"]

  nats-1:
    <<: *node
    environment: { <<: *node-environment, MIDGARD_NODE_NAME: nats-1 }
    volumes: ["nats-1:/var/lib/midgard", "./nats:/etc/midgard/nats:ro"]
  nats-2:
    <<: *node
    environment: { <<: *node-environment, MIDGARD_NODE_NAME: nats-2 }
    volumes: ["nats-2:/var/lib/midgard", "./nats:/etc/midgard/nats:ro"]
  nats-3:
    <<: *node
    environment: { <<: *node-environment, MIDGARD_NODE_NAME: nats-3 }
    volumes: ["nats-3:/var/lib/midgard", "./nats:/etc/midgard/nats:ro"]

  prepare:
    <<: *container
    command: [prepare, --world, main]
    restart: "no"
    depends_on: *nodes-healthy
    environment:
      <<: *owner-environment
      MIDGARD_RULESET:
      MIDGARD_SEED:
      MIDGARD_SPEED:
      MIDGARD_CLOCK:

  # One copy leads each world, and the other stands by.
  resolver:
    <<: *service
    command: [service, resolver]
    deploy: { replicas: 2 }
    environment:
      <<: *metrics
      MIDGARD_NATS: nats://resolver:${MIDGARD_RESOLVER_PASSWORD:?}@nats-1:4222,nats-2:4222,nats-3:4222

  villages: { <<: *command-service, command: [service, villages] }
  movements: { <<: *command-service, command: [service, movements] }
  combat: { <<: *command-service, command: [service, combat] }
  map: { <<: *command-service, command: [service, map] }
  alliances: { <<: *command-service, command: [service, alliances] }
  admin: { <<: *command-service, command: [service, admin] }

  holds:
    <<: *service
    command: [service, holds]
    deploy: { replicas: 2 }
    environment:
      <<: *metrics
      MIDGARD_NATS: nats://holds:${MIDGARD_HOLDS_PASSWORD:?}@nats-1:4222,nats-2:4222,nats-3:4222

  feed:
    <<: *service
    command: [service, feed]
    deploy: { replicas: 2 }
    environment:
      <<: *metrics
      MIDGARD_NATS: nats://feed:${MIDGARD_FEED_PASSWORD:?}@nats-1:4222,nats-2:4222,nats-3:4222
      MIDGARD_FEED_NATS: nats://publisher:${MIDGARD_PUBLISHER_PASSWORD:?}@nats-1:4222,nats-2:4222,nats-3:4222
  projector-1: { <<: *projector, volumes: ["projector-1:/var/lib/midgard"] }
  projector-2: { <<: *projector, volumes: ["projector-2:/var/lib/midgard"] }

  gateway-1: { <<: *gateway, ports: ["127.0.0.1:8001:8000"] }
  gateway-2: { <<: *gateway, ports: ["127.0.0.1:8002:8000"] }

  backup:
    <<: *service
    command: [backup, --follow, --json, --to, /var/lib/midgard]
    volumes: ["backup:/var/lib/midgard"]
    environment:
      MIDGARD_METRICS_HOST: 0.0.0.0
      MIDGARD_BACKUP_METRICS_PORT: "9400"
      MIDGARD_NATS: nats://backup:${MIDGARD_BACKUP_PASSWORD:?}@nats-1:4222,nats-2:4222,nats-3:4222

  # docker compose run --rm owner admin worlds
  owner:
    <<: *tool
    command: [admin, worlds]
    volumes: ["backup:/var/lib/midgard"]
    environment: *owner-environment

  # docker compose run --rm reader audit
  reader:
    <<: *tool
    command: [audit]
    volumes: ["exports:/var/lib/midgard"]
    environment:
      MIDGARD_NATS: nats://reader:${MIDGARD_READER_PASSWORD:?}@nats-1:4222,nats-2:4222,nats-3:4222

  prometheus:
    <<: *container
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    pull_policy: missing
    networks: [bus, edge]
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

networks:
  bus: { internal: true }
  edge:

volumes:
  nats-1:
  nats-2:
  nats-3:
  projector-1:
  projector-2:
  backup:
  exports:
  prometheus:
