#!/usr/bin/env bash
# Lists the commit subjects since a tag.
set -euo pipefail

tag="${1:?usage: commits.sh TAG}"
git rev-parse --verify --quiet "refs/tags/$tag" >/dev/null || { echo "No such tag: $tag" >&2; exit 1; }
git log --no-merges --format=%s "refs/tags/$tag..HEAD"
