#!/usr/bin/env bash
# Runs a command with QUORATE_TEST_POSTGRES set to a throwaway cluster: scripts/with-postgres.sh npm test
set -euo pipefail

cluster="$(dirname "$0")/postgres-cluster.sh"
folder=$("$cluster" create)
trap '"$cluster" remove "$folder"' EXIT
QUORATE_TEST_POSTGRES=$(cat "$folder/url")
export QUORATE_TEST_POSTGRES
"$@"
