name: shop
version: "1.0"
profile: shop

seeds:
  +file_format: hudi

models:
  +file_format: hudi
  +persist_docs:
    relation: true
    columns: true

snapshots:
  +file_format: hudi
