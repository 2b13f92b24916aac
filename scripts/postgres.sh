#!/usr/bin/env bash
# A throwaway PostgreSQL with pgvector on loopback, for the tests and benchmarks. It is not for real data.
#
#   scripts/postgres.sh install
#   scripts/postgres.sh start      installs it if need be, starts it, and prints its address
#   scripts/postgres.sh crash      stops it without a checkpoint, as a power cut would, and starts it again
#   scripts/postgres.sh follow N   starts a streaming replica of the one on port N, and prints its address
#   scripts/postgres.sh stop
#
# CLEW_PG_HOME is where it lives, CLEW_PG_PORT its port, and CLEW_PG_BIN the bin folder of a server that you have.
set -euo pipefail

home=${CLEW_PG_HOME:-${TMPDIR:-/tmp}/clew-postgres}
# Below the range that outgoing connections take their ports from.
port=${CLEW_PG_PORT:-15432}
bin=${CLEW_PG_BIN:-$home/install/bin}
data=${CLEW_PG_DATA:-$home/data-$port}

# PostgreSQL refuses to run as root.
as_server() {
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

install_server() {
  [ -x "$bin/pg_ctl" ] && return
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, or set CLEW_PG_BIN to the bin folder of a PostgreSQL that has pgvector." >&2
    exit 1
  fi
  micromamba create --yes --quiet --prefix "$home/install" --channel conda-forge postgresql pgvector >&2
}

create_cluster() {
  [ -f "$data/PG_VERSION" ] && return
  mkdir -p "$data"
  if [ "$(id -u)" = 0 ]; then chown nobody "$data"; fi

  echo clew-test >"$home/password"
  as_server "$bin/initdb" --pgdata "$data" --username postgres --pwfile "$home/password" --auth scram-sha-256 \
    --encoding UTF8 --locale C --no-sync >/dev/null
}

control() {
  as_server "$bin/pg_ctl" --pgdata "$data" --wait --silent "$@"
}

start() {
  # One that is running may still be recovering from a crash.
  while control status >/dev/null; do
    "$bin/pg_isready" --quiet --host 127.0.0.1 --port "$port" && return
    sleep 0.1
  done
  control --log "$home/logs/$port.log" -o "-p $port -c listen_addresses=127.0.0.1 -c unix_socket_directories=''" start
}

case ${1:-} in
  install)
    install_server
    ;;
  start)
    mkdir -p "$home/logs" && chmod 1777 "$home/logs"
    install_server
    create_cluster
    start
    echo "postgres://postgres:clew-test@127.0.0.1:$port/postgres"
    ;;
  follow)
    rm -rf "$data" && mkdir -m 700 "$data"
    if [ "$(id -u)" = 0 ]; then chown nobody "$data"; fi
    as_server "$bin/pg_basebackup" --dbname "postgres://postgres:clew-test@127.0.0.1:$2" --pgdata "$data" \
      --write-recovery-conf --checkpoint fast --no-sync
    start
    echo "postgres://postgres:clew-test@127.0.0.1:$port/postgres"
    ;;
  crash)
    control --mode immediate stop
    start
    ;;
  stop)
    control --mode fast stop
    ;;
  *)
    echo "Usage: $0 install|start|follow N|crash|stop" >&2
    exit 2
    ;;
esac
