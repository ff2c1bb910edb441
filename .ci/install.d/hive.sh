#!/usr/bin/env bash
# The Hive Metastore server, which tests start in a JVM of its own, and an empty database for it.
set -euo pipefail
list="$(realpath "$(dirname "$0")/hive.xml")"
home="$ANABRANCH_TOOLS/hive"
plugin=org.apache.maven.plugins:maven-dependency-plugin:3.11.0
if ! cmp --silent "$list" "$home/pom.xml"; then
  rm -rf "$home"
  mvn --batch-mode --quiet --file "$list" -DoutputDirectory="$home/jars" "$plugin:copy-dependencies"
  # Only the distribution has the schema, whose lock tables the server cannot make by itself.
  mvn --batch-mode --quiet --file "$list" -DoutputDirectory="$home" "$plugin:copy" \
    -Dartifact=org.apache.hive:hive-standalone-metastore-server:4.0.1:tar.gz:bin
  cd "$home"
  tar --extract --to-stdout --wildcards --file ./*.tar.gz '*/hive-schema-4.0.0.derby.sql' >schema.sql
  rm ./*.tar.gz
  java -cp 'jars/*' -Dderby.system.durability=test '-Dij.database=jdbc:derby:database;create=true' \
    org.apache.derby.tools.ij schema.sql >schema.log
  cp "$list" pom.xml
fi
