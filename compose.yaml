# See docs/deployment.md. Settings go in .env, which must set POSTGRES_PASSWORD.
name: realmwar

x-realmwar: &realmwar
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://realmwar@postgres/realmwar
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    REDIS_URL: redis://redis:6379/0
  volumes: [home:/data]
  stop_grace_period: 30s
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  logging: &logging
    driver: local

services:
  web:
    <<: *realmwar
    command: [serve, --host, 0.0.0.0, --processes, "2"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  turns:
    <<: *realmwar
    command: [worker, --queues, turns]

  odds:
    <<: *realmwar
    command: [worker, --queues, odds, --processes, "1"]

  beat:
    <<: *realmwar
    command: [beat]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: realmwar
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, realmwar]
      interval: 5s
      start_period: 60s
    logging: *logging

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in Redis needs to survive: the sweep queues again what is lost.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    logging: *logging

volumes:
  home:
  postgres:
