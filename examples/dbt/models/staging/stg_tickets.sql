select
    t.ticket_id,
    t.parcel_no,
    r.reason,
    r.is_courier_fault,
    date_diff('hour', t.opened_at, t.closed_at) as hours_to_close
from {{ source('landing', 'tickets') }} t
left join {{ ref('ticket_reasons') }} r using (reason_code)
