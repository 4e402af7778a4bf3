INSERT INTO raw.customers (id, email, country, marketing_opt_in, referred_by, created_at) VALUES
    (1, 'one@example.com', 'de', true, NULL, '2024-01-05 12:00Z'),
    (2, 'two@example.com', 'gb', true, 1, '2024-02-10 12:00Z');

INSERT INTO raw.suppliers VALUES (1, 'Supplier 1', 30);
INSERT INTO raw.categories VALUES (1, 'Camping', NULL), (2, 'Tents', 1);
INSERT INTO raw.products VALUES ('tent-2', 'Two-person tent', 2, 1, 200, 120, 'N');
INSERT INTO raw.stock_movements VALUES (1, 'tent-2', 'MAIN', 'IN', 10, '2024-02-01');

-- One order in euros, one in pounds, and one by the checkout monitor.
INSERT INTO raw.orders VALUES
    (1, 1, 'PAID', 'EUR', 500, 'Spring', false, '2024-03-04 12:00Z'),
    (2, 2, 'PAID', 'GBP', 0, NULL, false, '2024-03-05 12:00Z'),
    (3, 1, 'PAID', 'EUR', 0, NULL, true, '2024-03-06 12:00Z');
INSERT INTO raw.order_items VALUES
    (1, 1, 'tent-2', 2, 20000, 1000),
    (2, 2, 'tent-2', 1, 16000, NULL),
    (3, 3, 'tent-2', 1, 20000, NULL);
INSERT INTO raw.refunds VALUES ('r1', 2, 800, 'damaged', '2024-03-20 12:00Z');
INSERT INTO raw.payments VALUES
    ('p1', 1, '{"method": "card", "state": "captured", "fee": {"eur": 4}}', '2024-03-04 12:01Z');
INSERT INTO raw.shipments VALUES ('s1', 1, 'post', '2024-03-08', '2024-03-05 12:00Z', '2024-03-07 12:00Z');

INSERT INTO raw.search_ads VALUES ('2024-03-01', 'Spring', 40, 30000000);
INSERT INTO raw.web_events VALUES (1, 'a', 'purchase', '{"device": "phone"}', '2024-03-04 12:00Z');

INSERT INTO core.adjustment_rules VALUES ('goodwill', $$SELECT date '2024-03-01', -15, 'goodwill'$$, true);
