shop:
  target: server
  outputs:
    # The Thrift server that hudi-sql --serve starts.
    server:
      type: spark
      method: thrift
      host: 127.0.0.1
      port: "{{ env_var('HUDI_SQL_PORT', '10000') | int }}"
      schema: shop
      threads: 4
      poll_interval: 1

    # PySpark, started by dbt. Set HUDI_SQL_JAR to what hudi-sql --print-jar prints.
    session:
      type: spark
      method: session
      host: unused
      schema: shop
      threads: 4
      server_side_parameters:
        spark.jars: "{{ env_var('HUDI_SQL_JAR') }}"
        spark.sql.extensions: io.hudisql.HudiSqlExtension
