# A hosted service on one machine. See docs/hosting/service.md. This file has not been run.
name: chatkeep

x-chatkeep: &chatkeep
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    CHATKEEP_SERVER__HOST: 0.0.0.0
    CHATKEEP_SERVER__REDIS_URL: redis://redis:6379/0
    CHATKEEP_SERVER__DATABASE_URL: postgresql://chatkeep:${POSTGRES_PASSWORD:?letters and digits}@postgres/chatkeep
    CHATKEEP_EXTENSION__SECRETS: ${EXTENSION_SECRETS:-[]}
    CHATKEEP_DATA__LOG_MEGABYTES: 5000
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8737/readyz')"]
    interval: 10s
  ulimits:
    nofile: 65536
  restart: unless-stopped
  stop_grace_period: 30s
  deploy:
    replicas: 2

services:
  server:
    <<: *chatkeep
    command: [server]

  worker:
    <<: *chatkeep
    command: [worker, --port, "8737"]

  # The only service with a public port. It gets and renews the certificate for DOMAIN.
  caddy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN:?the name that points at this machine}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: chatkeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?letters and digits}
    volumes:
      - store:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, chatkeep]
      interval: 5s
    restart: unless-stopped

  # Nothing durable lives in it.
  redis:
    image: redis:7.0
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

volumes:
  store:
  certificates:
