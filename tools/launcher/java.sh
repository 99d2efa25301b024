#!/bin/sh
# How Java is found and started, for the launchers of the source and of the archive to read.
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

if ! command -v "$java" >/dev/null; then
  echo "study:FAULT Study needs Java 17 or later, on the PATH or at JAVA_HOME" >&2
  exit 1
fi

# An archive of classes suits one Java and one folder, and naming any other would turn off Java's own.
# Usage: archive_in JARS_FOLDER
archive_in() {
  real=$(readlink -f "$(command -v "$java")")
  key=$({ echo "$real $1" && cat "${real%/bin/*}/release"; } 2>/dev/null | cksum)
  echo "$1/classes-${key%% *}.jsa"
}

# Rehearses a study and keeps its classes ready-parsed, which shortens every later start. Study runs without them too.
# Usage: archive_classes JARS_FOLDER
archive_classes() (
  stage=$(mktemp -d "$1/rehearsal-XXXXXX") || exit
  trap 'rm -rf "$stage"' EXIT
  cd "$stage" &&
    "$java" -XX:DumpLoadedClassList=classes.txt -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp "$1/*" dev.study.cli.JvmStartupWarmup &&
    "$java" -Xshare:dump -XX:SharedClassListFile=classes.txt -XX:SharedArchiveFile=classes.jsa -cp "$1/*" &&
    rm -f "$1"/*.jsa &&
    mv classes.jsa "$(archive_in "$1")"
)

# Usage: start_study CONFIG_FOLDER JARS_FOLDER ARGUMENT...
start_study() {
  config=$1 jars=$2
  shift 2

  # Java reads file names and arguments in the locale's encoding.
  if [ "$(locale charmap 2>/dev/null)" != UTF-8 ]; then
    export LC_ALL=C.UTF-8
  fi

  terminal=false
  if [ -t 2 ] && [ "${TERM:-dumb}" != dumb ]; then terminal=true; fi

  archive=$(archive_in "$jars")
  classes=-Xshare:auto
  if [ -f "$archive" ]; then classes=-XX:SharedArchiveFile=$archive; fi

  # Large pages save a run about 5% of its CPU time. Only Linux's Java knows the option.
  pages=
  if [ -d /sys/kernel/mm/transparent_hugepage ]; then pages=-XX:+UseTransparentHugePages; fi

  # shellcheck disable=SC2086 # STUDY_JAVA_OPTIONS is a list of words
  exec "$java" "@$config/java-options.txt" -XX:CompilerDirectivesFile="$config/compiler-directives.txt" "$classes" \
    -Djava.io.tmpdir="${TMPDIR:-/tmp}" -Dstudy.terminal=$terminal \
    $pages ${STUDY_JAVA_OPTIONS:-} -cp "$jars/*" dev.study.cli.Main "$@"
}
