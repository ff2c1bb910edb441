#!/usr/bin/env bash
# MinIO, a real S3 server, for the tests that kill writers.
set -euo pipefail
if [ ! -x "$ANABRANCH_TOOLS/minio/bin/minio" ]; then
  micromamba create --yes --quiet --prefix "$ANABRANCH_TOOLS/minio" --channel conda-forge minio-server
fi
