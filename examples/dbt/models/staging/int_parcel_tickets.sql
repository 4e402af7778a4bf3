{{ config(materialized='ephemeral') }}
select parcel_no, count(ticket_id) as complaints, avg(hours_to_close) as hours_to_close
from {{ ref('stg_tickets') }}
where is_courier_fault
group by parcel_no
