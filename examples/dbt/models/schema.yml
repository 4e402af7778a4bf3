version: 2
sources:
  - name: landing
    tables:
      - {name: tickets, description: "Help desk tickets, streamed from Kafka"}
      - {name: parcels, description: A nightly extract from the warehouse}
models:
  - name: stg_tickets
    description: One row for each ticket, with its reason in words
    columns:
      - {name: ticket_id, data_tests: [unique, not_null]}
      - name: parcel_no
        data_tests:
          - relationships: {arguments: {to: "source('landing', 'parcels')", field: parcel_no}}
      - name: hours_to_close
        description: Empty while the ticket is open
        data_tests: [{not_null: {config: {severity: warn}}}]
  - name: courier_complaints
    description: Complaints for which each courier is at fault
    config: {meta: {owner: Customer care}}
    columns:
      - {name: courier, data_tests: [unique]}
      - {name: late_share, description: From 0 to 1}
exposures:
  - name: courier_review
    label: Quarterly courier review
    type: dashboard
    owner: {name: Logistics}
    depends_on: ["ref('courier_complaints')"]
