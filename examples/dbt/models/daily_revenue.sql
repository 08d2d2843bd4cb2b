{{ config(materialized='incremental', incremental_strategy='insert_overwrite',
          partition_by='day', on_schema_change='fail') }}

select day, count(*) as orders, sum(cents) as cents
from {{ ref('orders') }}
where status = 'paid'
{% if is_incremental() %}
  and day >= (select max(day) from {{ this }})
{% endif %}
group by day
