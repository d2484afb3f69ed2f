# Two servers behind one proxy, with Redis and Postgres. The settings are described in docs/operations.md.

x-server: &server
  build: .
  image: lixrace
  restart: unless-stopped
  # Longer than the servers' drain time.
  stop_grace_period: 30s
  volumes:
    - ${MAPS_FOLDER:-maps}:/maps:ro
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-settings: &settings
  DATABASE_URL: postgres://lixrace@postgres/lixrace
  REDIS_URL: redis://redis:6379
  LIXRACE_PUBLIC_URL: ${LIXRACE_PUBLIC_URL:-http://localhost:8080}
  LIXRACE_OPERATOR_TOKEN: ${LIXRACE_OPERATOR_TOKEN:-}
  LIXRACE_RETENTION_DAYS: ${LIXRACE_RETENTION_DAYS:-}
  LIXRACE_ALLOWED_ORIGINS: ${LIXRACE_ALLOWED_ORIGINS:-}
  LIXRACE_MAPS: /maps
  LIXRACE_TRUST_PROXY: 172.29.57.10

services:
  proxy:
    image: nginx:1.28
    restart: unless-stopped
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
    image: redis:7
    restart: unless-stopped
    # The servers write their listings again after a restart, and old ones would name rooms that are gone.
    command: ["redis-server", "--save", ""]
    volumes: ["redis:/data"]
    networks: [back]
    healthcheck: { test: ["CMD", "redis-cli", "ping"], interval: 2s, retries: 30 }

  postgres:
    image: postgres:17
    restart: unless-stopped
    # No password, as only the two servers and Redis are on its network.
    environment: { POSTGRES_USER: lixrace, POSTGRES_HOST_AUTH_METHOD: trust }
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [back]
    healthcheck: { test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "lixrace"], interval: 2s, retries: 30 }

  bots:
    build: .
    image: lixrace
    profiles: [bots]
    command: bots --url http://proxy:8080 --rooms ${BOTS_ROOMS:-20} --seconds ${BOTS_SECONDS:-120}
    environment:
      LIXRACE_OPERATOR_TOKEN: ${LIXRACE_OPERATOR_TOKEN:-}
    healthcheck: { disable: true }
    networks:
      front: { ipv4_address: 172.29.57.20 }
    depends_on:
      proxy: { condition: service_started }
      server1: { condition: service_healthy }
      server2: { condition: service_healthy }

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
