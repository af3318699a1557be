#!/usr/bin/env bash
# A throwaway PostgreSQL cluster on a free loopback port, from Debian's postgresql package.
#   create          makes and starts one, and prints its folder; the admin URL is in FOLDER/url
#   stop FOLDER     stops it as a crash would, and keeps its data
#   start FOLDER    starts it again, on the same port
#   restart FOLDER  both
#   remove FOLDER   stops and deletes it
set -euo pipefail

bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
if [ ! -x "$bin/initdb" ]; then
  echo "PostgreSQL is not installed: apt-get install postgresql" >&2
  exit 1
fi

# PostgreSQL refuses to run as root.
as_owner() (
  cd /
  if [ "$(id -u)" = 0 ]; then runuser -u postgres -- "$@"; else "$@"; fi
)

start() {
  as_owner "$bin/pg_ctl" start --silent --wait -D "$folder/data" -l "$folder/log" </dev/null >/dev/null ||
    { tail "$folder/log" >&2; return 1; }
}

stop() {
  if [ -f "$folder/data/postmaster.pid" ]; then
    as_owner "$bin/pg_ctl" stop --silent --wait -D "$folder/data" -m immediate
  fi
}

create() {
  folder=$(as_owner env TMPDIR=/tmp mktemp -d -t quorate-postgres-XXXXXX)
  trap 'stop; rm -rf "$folder"' EXIT
  as_owner "$bin/initdb" -D "$folder/data" -U postgres --auth=trust --no-sync -E UTF8 --locale=C >/dev/null
  # Another process can take a free port before the server binds it.
  for _ in 1 2 3; do
    port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => {
      process.stdout.write(String(s.address().port));
      s.close();
    })')
    printf '%s\n' "port = $port" "listen_addresses = '127.0.0.1'" "unix_socket_directories = ''" \
      "fsync = off" "max_connections = 200" >>"$folder/data/postgresql.conf"
    if start; then
      echo "postgres://postgres@127.0.0.1:$port/postgres" >"$folder/url"
      trap - EXIT
      echo "$folder"
      return
    fi
  done
  exit 1
}

folder=${2:-}
if [ "${1:-}" != create ] && [ ! -f "$folder/data/PG_VERSION" -o ! -f "$folder/url" ]; then set -- usage; fi
case $1 in
  create) create ;;
  start) start ;;
  stop) stop ;;
  restart) stop; start ;;
  remove) stop; rm -rf "$folder" ;;
  *) echo "Usage: $0 create | start FOLDER | stop FOLDER | restart FOLDER | remove FOLDER" >&2; exit 2 ;;
esac
