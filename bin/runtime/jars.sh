# Builds and fetches the jars that the commands in bin/ run on. The caller sets $root.

fail() {
  echo "hudi-sql: $*" >&2
  exit 1
}

runtime=$root/bin/runtime
# The module of the Spark line in use. The caller may name another.
module=hudi-sql-spark3

# Standard input and output belong to the shell that follows.
maven() {
  command -v mvn >/dev/null || fail "Maven is needed, and mvn is not on the PATH"
  (cd "$root" && mvn -B -q "$@") </dev/null >&2
}

# The version ends its name, unlike those of the sources and javadoc jars beside it.
extension_jar() {
  local jars=("$root/$module/target/$module"-*[0-9].jar)
  echo "${jars[0]}"
}

build_if_stale() {
  local jar
  jar=$(extension_jar)
  # Folders count too, so that deleting a source file is noticed.
  if [[ ! -f $jar || -n $(find "$root"/{,hudi-sql-*/,build/*/}pom.xml "$root"/hudi-sql-*/src/main -newer "$jar") ]]; then
    echo "Building hudi-sql..." >&2
    rm -f "$jar"
    maven -Pquick -Dmaven.test.skip package -pl "$module" -am || {
      rm -f "$(extension_jar)"
      fail "the build failed"
    }
  fi
}

# Puts the jars of one profile of bin/runtime/pom.xml into target/<profile>/jars.
fetch_if_stale() {
  local folder=$runtime/target/$1
  if [[ $root/pom.xml -nt $folder/complete || $runtime/pom.xml -nt $folder/complete ]]; then
    echo "Fetching $1 with Maven..." >&2
    rm -rf "$folder"
    maven -f "$runtime/pom.xml" "-P$1" dependency:copy-dependencies \
      -DincludeScope=runtime "-DoutputDirectory=$folder/jars" || fail "could not fetch $1"
    touch "$folder/complete"
  fi
}
