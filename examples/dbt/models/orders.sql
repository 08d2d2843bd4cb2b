{{ config(materialized='incremental', incremental_strategy='merge', unique_key='order_id',
          partition_by='day', on_schema_change='append_new_columns', event_time='day') }}

select * from {{ ref('raw_orders') }}
{% if is_incremental() %}
where updated_at > (select max(updated_at) from {{ this }})
{% endif %}
