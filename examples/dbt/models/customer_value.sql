{{ config(materialized='table') }}

select name, sum(cents) as cents
from {{ ref('orders') }} join {{ ref('customers') }} using (customer_id)
where status = 'paid'
group by name
