#!/usr/bin/env bash
# MySQL, for the tests of SYNC and change capture.
set -euo pipefail
if [ ! -x "$ANABRANCH_TOOLS/mysql/bin/mysqld" ]; then
  micromamba create --yes --quiet --prefix "$ANABRANCH_TOOLS/mysql" --channel conda-forge mysql-server
fi
