snapshots:
  - name: order_history
    relation: ref('orders')
    config:
      unique_key: order_id
      strategy: timestamp
      updated_at: updated_at

  - name: tier_history
    relation: ref('raw_customers')
    config:
      unique_key: customer_id
      strategy: check
      check_cols: [tier]
      hard_deletes: invalidate
      snapshot_meta_column_names:
        dbt_scd_id: version_id
        dbt_valid_from: since
        dbt_valid_to: until
