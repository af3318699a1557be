#!/usr/bin/env bash
# scripts/check-install.sh packed|git
# Installs Quorate outside the checkout, without its optional packages, and uses it as a new user would.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT

if [ "${1:-packed}" = git ]; then
  source="git+file://$checkout"
else
  source="$project/$(cd "$checkout" && npm pack --silent --pack-destination "$project" | tail -n 1)"
fi

cd "$project"
echo '{ "private": true, "type": "module" }' >package.json
version() { node -p "require('$checkout/node_modules/$1/package.json').version"; }
if [ "${1:-packed}" = git ]; then
  npm install --no-audit --no-fund "$source"
else
  # Compiling SQLite again takes minutes, so the checkout's build of the same version is used.
  npm install --no-audit --no-fund --ignore-scripts "$source" "better-sqlite3@$(version better-sqlite3)"
  cp -r "$checkout/node_modules/better-sqlite3/build" node_modules/better-sqlite3/
fi
npm install --no-audit --no-fund --ignore-scripts --no-save "@types/node@$(version @types/node)"
cp "$checkout"/test/install/* "$checkout/examples/pid/initiative.md" .
"$checkout/node_modules/.bin/tsc" --strict --module nodenext --target es2023 --types node --skipLibCheck use-installed.ts
env -i PATH="$PATH" HOME="$project" HF_ENDPOINT=http://127.0.0.1:9 node use-installed.js
