-- Stands in for the jobs that fill these tables, so that the project can be built.
CREATE SCHEMA landing;
CREATE TABLE landing.tickets (ticket_id int, parcel_no text, reason_code text, opened_at timestamp, closed_at timestamp);
CREATE TABLE landing.parcels (parcel_no text, courier text, arrived_late boolean);
INSERT INTO landing.tickets VALUES
    (1, 'P1', 'LATE', '2026-03-02 09:00', '2026-03-02 15:00'),
    (2, 'P2', 'DMG', '2026-03-03 10:00', NULL),
    (3, 'P9', 'LATE', '2026-03-04 08:00', '2026-03-05 08:00');
INSERT INTO landing.parcels VALUES ('P1', 'Northpost', true), ('P2', 'Swiftline', false), ('P3', 'Northpost', false);
