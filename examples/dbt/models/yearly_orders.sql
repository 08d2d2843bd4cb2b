{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='starts',
          batch_size='year', begin='2026-01-01', partition_by='starts') }}

select status, count(*) as orders, trunc(day, 'year') as starts
from {{ ref('orders') }}
group by all
