# The server that bin/hudi-sql --serve starts.
shop:
  target: local
  outputs:
    local:
      type: spark
      method: thrift
      host: 127.0.0.1
      port: 10000
      schema: shop
      threads: 4
