select
    p.courier,
    count(*) as parcels,
    avg(p.arrived_late::int) as late_share,
    coalesce(sum(t.complaints), 0) as complaints,
    avg(t.hours_to_close) as hours_to_close
from {{ source('landing', 'parcels') }} p
left join {{ ref('int_parcel_tickets') }} t using (parcel_no)
group by p.courier
