# Starts the SQL shell or the Thrift server of the Spark in SPARK_HOME, with the extension.
# Both bin/hudi-sql and the Python package's command end here.
#
#   bash shell.sh SPARK_SUBMIT JARS LOG_SETTINGS [--serve] [options of spark-sql]
set -euo pipefail

submit=$1 jars=$2 log_settings=$3
shift 3
conf=${SPARK_CONF_DIR:-$SPARK_HOME/conf}
main=org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver
options=(--conf spark.sql.extensions=io.hudisql.HudiSqlExtension)
export _SPARK_CMD_USAGE="Usage: hudi-sql [--serve | --print-jar] [options] [cli option]"

# Spark splits SPARK_SUBMIT_OPTS much as a shell would.
add_system_property() {
  local value=${2//\\/\\\\}
  export SPARK_SUBMIT_OPTS="\"-D$1=${value//\"/\\\"}\" ${SPARK_SUBMIT_OPTS:-}"
}

# CREATE TABLE without USING makes a Hudi table. As system properties, these yield to the caller's
# --conf and to spark-defaults.conf.
add_system_property spark.sql.sources.default hudi
add_system_property spark.sql.legacy.createHiveTableByDefault false

# What an installation has configured for itself stays in force.
if [[ ! -f $conf/hive-site.xml || -n ${HUDI_SQL_HOME:-} ]]; then
  home=${HUDI_SQL_HOME:-$HOME/.hudi-sql}
  mkdir -p "$home"
  home=$(CDPATH='' cd "$home" && pwd)
  add_system_property derby.system.home "$home"
  options+=(--conf "spark.sql.warehouse.dir=$home/warehouse")
fi
[[ -f $conf/log4j2.properties ]] || add_system_property log4j2.configurationFile "$log_settings"
# A Spark from Maven or pip has no such folder, and is taken to run on this machine alone.
if [[ ! -d $conf ]]; then
  export SPARK_DRIVER_MEMORY=${SPARK_DRIVER_MEMORY:-4g}
  if [[ ! " $* " =~ \ --master[\ =](yarn|spark:|k8s:) ]]; then
    export SPARK_LOCAL_IP=${SPARK_LOCAL_IP:-127.0.0.1}
  fi
fi

if [[ ${1:-} == --serve ]]; then
  shift
  main=org.apache.spark.sql.hive.thriftserver.HiveThriftServer2
  # It asks for no password, so other machines get in only if the caller names another address.
  options+=(--hiveconf hive.server2.thrift.bind.host=127.0.0.1)
fi

# Spark heeds only the last --jars, so the caller's join ours.
while (($#)); do
  case $1 in
    --jars) jars+=,${2:?--jars needs a value} && shift ;;
    --jars=*) jars+=,${1#*=} ;;
    *) options+=("$1") ;;
  esac
  shift
done

# The Thrift server closes the loader of --jars when a client such as dbt disconnects.
if [[ $main == *.HiveThriftServer2 ]]; then
  while IFS= read -r -d , jar; do
    if [[ -f ${jar#file:} ]]; then
      export SPARK_DIST_CLASSPATH=${SPARK_DIST_CLASSPATH:+$SPARK_DIST_CLASSPATH:}${jar#file:}
    fi
  done <<<"$jars,"
fi
exec "$submit" --class "$main" ${jars:+--jars "${jars#,}"} "${options[@]}"
