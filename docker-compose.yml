# Two servers behind one proxy, with Redis and Postgres. The settings are described in docs/operations.md.

x-service: &service
  restart: unless-stopped
  logging: { driver: json-file, options: { max-size: 20m, max-file: "5" } }

# Each service that builds gets an image name of its own from Compose. They share all layers.
x-server: &server
  <<: *service
  build: .
  mem_limit: ${SERVER_MEMORY:-1g}
  # Longer than the servers' drain time.
  stop_grace_period: ${SERVER_STOP_TIME:-30s}
  volumes:
    - ${MAPS_FOLDER:-maps}:/maps:ro
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-settings: &settings
  DATABASE_URL: postgres://lixrace@postgres/lixrace
  REDIS_URL: redis://redis:6379
  LIXRACE_MAPS: /maps
  LIXRACE_TRUST_PROXY: 172.29.57.10
  LIXRACE_PUBLIC_URL: ${LIXRACE_PUBLIC_URL:-http://localhost:8080}
  LIXRACE_GATEWAY_PORT: ${GATEWAY_PORT:-}
  LIXRACE_DRAIN_SECONDS: ${LIXRACE_DRAIN_SECONDS:-20}
  # All other settings come from the shell or from .env.
  LIXRACE_DEFAULT_MAP:
  LIXRACE_SECRET:
  LIXRACE_OPERATOR_TOKEN:
  LIXRACE_ADMIN_TOKEN:
  LIXRACE_GATEWAY_TOKEN:
  LIXRACE_LIX_PORT:
  LIXRACE_GROUP_HOURS:
  LIXRACE_RETENTION_DAYS:
  LIXRACE_LOG_LEVEL:
  LIXRACE_ALLOWED_ORIGINS:
  LIXRACE_ROOMS_MAX:
  LIXRACE_BUSY_LATENESS_MS:
  LIXRACE_ROOMS_PER_ADDRESS:
  LIXRACE_CONNECTIONS_PER_ADDRESS:
  LIXRACE_LIMIT_LOOPBACK:
  LIXRACE_MESSAGES_PER_SECOND:
  LIXRACE_UPLOAD_BYTES_MAX:
  LIXRACE_UPLOADS_PER_HOUR:
  LIXRACE_UPLOAD_TOTAL_BYTES_MAX:
  LIXRACE_BOT_THREADS:
  LIXRACE_ABSENT_TICKS:
  LIXRACE_MATCH_TICKS_MAX:
  LIXRACE_COUNTDOWN_TICKS:
  LIXRACE_IDLE_SECONDS:

services:
  proxy:
    <<: *service
    image: nginx:1.28
    mem_limit: 512m
    ports:
      - "${PROXY_PORT:-8080}:8080"
    environment:
      PROXY_LISTEN: "8080"
      PROXY_SERVER_1: 172.29.57.11:2567
      PROXY_SERVER_2: 172.29.57.12:2567
    volumes:
      - ./deploy/nginx/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./deploy/nginx/routes.conf:/etc/nginx/routes.conf:ro
      - ./deploy/nginx/servers.conf.template:/etc/nginx/templates/servers.conf.template:ro
      - ./deploy/nginx/http.conf.template:/etc/nginx/templates/default.conf.template:ro
    # Fixed addresses: nginx looks a name up only once, and the servers trust just this one.
    networks:
      front: { ipv4_address: 172.29.57.10 }
    depends_on: [server1, server2]

  server1:
    <<: *server
    environment:
      <<: *settings
      LIXRACE_NODE_NAME: p1
    networks:
      front: { ipv4_address: 172.29.57.11 }
      back: {}

  server2:
    <<: *server
    environment:
      <<: *settings
      LIXRACE_NODE_NAME: p2
    networks:
      front: { ipv4_address: 172.29.57.12 }
      back: {}

  redis:
    <<: *service
    image: redis:7
    mem_limit: 512m
    # The servers write their listings again after a restart, and old ones would name rooms that are gone.
    command: ["redis-server", "--save", ""]
    volumes: ["redis:/data"]
    networks: [back]
    healthcheck: { test: ["CMD", "redis-cli", "ping"], interval: 2s, retries: 30 }

  postgres:
    <<: *service
    image: postgres:17
    mem_limit: ${POSTGRES_MEMORY:-1g}
    # No password, as only the two servers and Redis are on its network.
    environment: { POSTGRES_USER: lixrace, POSTGRES_HOST_AUTH_METHOD: trust }
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [back]
    healthcheck: { test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "lixrace"], interval: 2s, retries: 30 }

  gateway:
    <<: *service
    build: .
    mem_limit: 512m
    profiles: [gateway]
    command: gateway --url http://proxy:8080 --host 0.0.0.0
    ports:
      - "${GATEWAY_PORT:-22934}:22934/udp"
    environment:
      LIXRACE_GATEWAY_TOKEN:
    healthcheck: { disable: true }
    networks:
      front: { ipv4_address: 172.29.57.21 }
    depends_on: &cluster
      proxy: { condition: service_started }
      server1: { condition: service_healthy }
      server2: { condition: service_healthy }

  bots:
    <<: *service
    build: .
    restart: "no"
    mem_limit: 2g
    profiles: [bots]
    command: bots --url http://proxy:8080 --rooms ${BOTS_ROOMS:-20} --seconds ${BOTS_SECONDS:-120}
    environment:
      LIXRACE_OPERATOR_TOKEN:
    healthcheck: { disable: true }
    networks:
      front: { ipv4_address: 172.29.57.20 }
    depends_on: *cluster

networks:
  front:
    ipam:
      config: [{ subnet: 172.29.57.0/24 }]
  back:
    internal: true

volumes:
  postgres:
  redis:
  maps:
