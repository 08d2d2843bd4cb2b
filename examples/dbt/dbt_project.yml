name: shop
version: "1.0"
profile: shop

flags:
  send_anonymous_usage_stats: false

seeds:
  +file_format: hudi

models:
  +file_format: hudi
  +persist_docs:
    relation: true
    columns: true

snapshots:
  +file_format: hudi
