#!/usr/bin/env bash
# PyIceberg, which reads our tables and uses the REST catalog in tests.
set -euo pipefail
if [ ! -x "$ANABRANCH_TOOLS/pyiceberg/env/bin/python" ]; then
  micromamba create --yes --quiet --prefix "$ANABRANCH_TOOLS/pyiceberg/env" --channel conda-forge pyiceberg=0.11 pyarrow
fi
# Under a name of its own, so that the system's Python stays the one on the path.
mkdir -p "$ANABRANCH_TOOLS/pyiceberg/bin"
printf '#!/bin/sh\nexec "%s" "$@"\n' "$ANABRANCH_TOOLS/pyiceberg/env/bin/python" >"$ANABRANCH_TOOLS/pyiceberg/bin/pyiceberg-python"
chmod +x "$ANABRANCH_TOOLS/pyiceberg/bin/pyiceberg-python"
