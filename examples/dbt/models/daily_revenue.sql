{{ config(materialized='table') }}

select day, count(*) as orders, sum(cents) as cents
from {{ ref('orders') }}
where status = 'paid'
group by day
