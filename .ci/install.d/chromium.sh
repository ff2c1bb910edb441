#!/usr/bin/env bash
# Chromium and its WebDriver, for the console's tests.
set -euo pipefail
if ! command -v chromedriver >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium chromium-driver fonts-inter
fi
