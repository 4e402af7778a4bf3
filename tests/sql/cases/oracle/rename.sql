-- dialect: oracle
-- about: RENAME as a statement of its own
-- expect: tariff_next.zone -> tariff.zone
-- expect: tariff_next.fee -> tariff.fee
CREATE TABLE tariff_next (zone NUMBER, fee NUMBER);

RENAME tariff_next TO tariff;
