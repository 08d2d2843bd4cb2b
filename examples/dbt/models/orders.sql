{{ config(materialized='incremental', incremental_strategy='merge', unique_key='order_id',
          partition_by='day', on_schema_change='append_new_columns') }}

select order_id, customer, status, cents, updated_at, day
from {{ ref('raw_orders') }}
{% if is_incremental() %}
where updated_at > (select max(updated_at) from {{ this }})
{% endif %}
