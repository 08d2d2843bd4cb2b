{{ config(materialized='materialized_view') }}

select status, count(*) as orders, sum(cents) as cents
from {{ ref('orders') }}
group by status
