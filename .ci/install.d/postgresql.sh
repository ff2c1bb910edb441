#!/usr/bin/env bash
# PostgreSQL, for the tests of SYNC. Debian keeps its server programs off the PATH.
set -euo pipefail
shopt -s nullglob
installed=(/usr/lib/postgresql/*/bin/initdb)
if [ ${#installed[@]} -eq 0 ]; then
  apt-get update --quiet
  DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends postgresql
  installed=(/usr/lib/postgresql/*/bin/initdb)
fi
mkdir -p "$ANABRANCH_TOOLS/postgresql"
ln -sfn "$(dirname "${installed[-1]}")" "$ANABRANCH_TOOLS/postgresql/bin"
