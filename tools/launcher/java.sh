#!/bin/sh
# How Java is found and started, for the launchers of the source and of the archive to read.
java=${STUDY_JAVA:-${JAVA_HOME:+$JAVA_HOME/bin/}java}

if ! command -v "$java" >/dev/null; then
  echo "study:FAULT Study needs Java 17 or later, on the PATH or at JAVA_HOME" >&2
  exit 1
fi

# An archive of classes suits one Java and one set of jars, and naming any other would turn off Java's own.
# Usage: archive_for JARS_FOLDER ARCHIVES_FOLDER
archive_for() {
  real=$(readlink -f "$(command -v "$java")")
  key=$({ echo "$real $1" && cat "${real%/bin/*}/release" && ls -iln "$1"/study-*.jar; } 2>/dev/null | cksum)
  echo "$2/classes-${key%% *}.jsa"
}

# Rehearses a study and keeps its classes ready-parsed, which shortens every later start. Study runs without them too,
# so a failure leaves an empty file, and is not tried again.
# Usage: archive_classes JARS_FOLDER ARCHIVE
archive_classes() (
  mkdir -p "${2%/*}" && stage=$(mktemp -d "${2%/*}/rehearsal-XXXXXX") && cd "$stage" || exit
  trap 'rm -rf "$stage"' EXIT
  trap 'exit 130' INT TERM
  find .. -maxdepth 1 -name 'classes-*' -mtime +30 -exec rm -f {} +
  jars=$1
  rehearse() {
    "$java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED "$1" -cp "$jars/*" \
      dev.study.cli.JvmStartupWarmup
  }
  # Java 25 can keep the classes linked as well. An older Java refuses the option at once.
  if rehearse -XX:AOTCacheOutput=classes.aot; then
    mv -f classes.aot "$2.aot"
  elif rehearse -XX:DumpLoadedClassList=classes.txt; then
    "$java" -Xshare:dump -XX:SharedClassListFile=classes.txt -XX:SharedArchiveFile=classes.jsa -cp "$1/*" &&
      mv -f classes.jsa "$2"
  fi
  touch "$2"
)

# Usage: start_study CONFIG_FOLDER JARS_FOLDER ARCHIVES_FOLDER ARGUMENT...
start_study() {
  config=$1 jars=$2 archive=$(archive_for "$2" "$3")
  shift 3

  # Java reads file names and arguments in the locale's encoding.
  if [ "$(locale charmap 2>/dev/null)" != UTF-8 ]; then
    export LC_ALL=C.UTF-8
  fi

  terminal=false
  if [ -t 2 ] && [ "${TERM:-dumb}" != dumb ]; then terminal=true; fi

  if [ ! -e "$archive" ] && mkdir -p "${archive%/*}" 2>/dev/null && [ -w "${archive%/*}" ]; then
    if $terminal; then echo "study: preparing to start quickly, once for this installation" >&2; fi
    archive_classes "$jars" "$archive" </dev/null >/dev/null 2>&1 || true
  fi
  classes=-Xshare:auto
  if [ -s "$archive" ]; then classes=-XX:SharedArchiveFile=$archive; fi
  if [ -s "$archive.aot" ]; then classes=-XX:AOTCache=$archive.aot; fi

  # Large pages save a run about 5% of its CPU time. Only Linux's Java knows the option.
  pages=
  if [ -d /sys/kernel/mm/transparent_hugepage ]; then pages=-XX:+UseTransparentHugePages; fi

  # shellcheck disable=SC2086 # STUDY_JAVA_OPTIONS is a list of words
  exec "$java" "@$config/java-options.txt" -XX:CompilerDirectivesFile="$config/compiler-directives.txt" "$classes" \
    -Djava.io.tmpdir="${TMPDIR:-/tmp}" -Dstudy.terminal=$terminal \
    $pages ${STUDY_JAVA_OPTIONS:-} -cp "$jars/*" dev.study.cli.Main "$@"
}
