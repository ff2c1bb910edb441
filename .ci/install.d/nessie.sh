#!/usr/bin/env bash
# A Nessie server, which tests start in a JVM of its own.
set -euo pipefail
list="$(dirname "$0")/nessie.xml"
home="$ANABRANCH_TOOLS/nessie"
if ! cmp --silent "$list" "$home/pom.xml"; then
  rm -rf "$home"
  mvn --batch-mode --quiet --file "$list" -DoutputDirectory="$home/jars" \
    org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies
  cp "$list" "$home/pom.xml"
fi
