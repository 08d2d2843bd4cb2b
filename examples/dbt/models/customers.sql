{{ config(materialized='incremental', incremental_strategy='merge', unique_key=['customer_id'],
          tblproperties={'type': 'mor'}, on_schema_change='sync_all_columns') }}

select customer_id, name, tier, cast(points as int) as points
from {{ ref('raw_customers') }}
