#!/usr/bin/env bash
# Trino with its Iceberg connector, which tests start in a JVM of its own.
set -euo pipefail
list="$(dirname "$0")/trino.xml"
home="$ANABRANCH_TOOLS/trino"
if ! cmp --silent "$list" "$home/pom.xml"; then
  rm -rf "$home"
  mvn --batch-mode --quiet --file "$list" -DoutputDirectory="$home/jars" \
    org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies
  cp "$list" "$home/pom.xml"
fi
