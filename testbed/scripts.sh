# What the scripts in this directory share. They source it.
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
JAVA=${JAVA_HOME:+$JAVA_HOME/bin/}java

# stale OUTPUT MODULE...: whether a source of those modules is newer. Directories count, to catch deleted files.
stale() {
  local output=$ROOT/$1 module sources=("$ROOT/pom.xml")
  for module in "${@:2}"; do sources+=("$ROOT/$module/pom.xml" "$ROOT/$module/src/main"); done
  [[ ! -e $output || -n $(find "${sources[@]}" -newer "$output" -print -quit 2>/dev/null) ]]
}

# Builds what is out of date, without tests or checks.
build() {
  local agent=node-agent/target/loadline-agent.jar operator=operator/target/quarkus-app/quarkus-run.jar
  local plugin=cli/target/loadline-cli.jar
  local flags=(-q -B -Dquick -Dmaven.test.skip -pl testbed -am)
  if ! stale $operator crds core operator; then
    stale $agent crds node-agent || stale $plugin crds core cli || stale testbed/target/classpath testbed || return 0
    flags+=(-Dquarkus.build.skip)
  fi
  command -v mvn >/dev/null || { echo "Maven (mvn) is not on PATH. It and a JDK 17 or later are needed." >&2; exit 2; }
  echo "Building (the first time takes a few minutes)..." >&2
  # In the background, since bash runs no trap while it waits for a foreground command.
  (cd "$ROOT" && MAVEN_OPTS="-Djansi.noreset=true ${MAVEN_OPTS:-}" exec mvn "${flags[@]}" package >&2) &
  trap 'kill $!; wait; exit 130' INT TERM HUP
  wait $! || exit 2
  trap - INT TERM HUP
  # Maven leaves a jar alone when its contents would be the same.
  touch -c "$ROOT/$agent" "$ROOT/$operator" "$ROOT/$plugin"
}

# run_java [JVM_FLAG...] CLASS [ARG...]: replaces the script with a JVM that has the testbed on its class path.
run_java() {
  local module classpath=
  for module in testbed crds node-agent core operator; do classpath+=$ROOT/$module/target/classes:; done
  # Fabric8 warns of every watch that ends, and the testbed ends many on purpose.
  exec "$JAVA" -cp "$classpath$(<"$ROOT/testbed/target/classpath")" -Dorg.slf4j.simpleLogger.defaultLogLevel=error "$@"
}
