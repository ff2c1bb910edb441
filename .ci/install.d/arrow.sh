#!/usr/bin/env bash
# A Python with pyarrow, pandas, polars and JPype, for the tests of Arrow files and the Python example.
set -euo pipefail
if [ ! -x "$ANABRANCH_TOOLS/arrow/env/bin/python" ]; then
  micromamba create --yes --quiet --prefix "$ANABRANCH_TOOLS/arrow/env" --channel conda-forge jpype1 pyarrow polars pandas
fi
# Under a name of its own, so that the system's Python stays the one on the path.
mkdir -p "$ANABRANCH_TOOLS/arrow/bin"
printf '#!/bin/sh\nexec "%s" "$@"\n' "$ANABRANCH_TOOLS/arrow/env/bin/python" >"$ANABRANCH_TOOLS/arrow/bin/arrow-python"
chmod +x "$ANABRANCH_TOOLS/arrow/bin/arrow-python"
