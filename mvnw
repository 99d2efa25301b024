#!/bin/sh
# Runs the Maven version that this project is built with.
# Any installed Maven fetches it once, so your own mirrors and proxies apply.
set -eu
version=3.9.16
home=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper/study/apache-maven-$version

if [ ! -x "$home/bin/mvn" ]; then
  if ! command -v mvn >/dev/null; then
    echo "Building Study needs Maven. Install it (apt install maven, brew install maven) and try again." >&2
    exit 1
  fi
  mkdir -p "${home%/*}"
  download=$(mktemp -d "$home.XXXXXX")
  (cd "$download" && mvn -q -B org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy \
    "-Dartifact=org.apache.maven:apache-maven:$version:tar.gz:bin" -DoutputDirectory=. >&2 &&
    tar -xzf apache-maven-*.tar.gz)
  [ -d "$home" ] || mv "$download/apache-maven-$version" "$home"
  rm -rf "$download"
fi
exec "$home/bin/mvn" "$@"
