-- dialect: bigquery
-- about: FULL OUTER UNION ALL BY NAME keeps the columns of both arms
-- expect: eu.lead.email -> dw.lead.email
-- expect: eu.lead.vat_no -> dw.lead.vat_no
-- expect: us.lead.email -> dw.lead.email
-- expect: us.lead.state -> dw.lead.state
CREATE TABLE eu.lead (email STRING, vat_no STRING);
CREATE TABLE us.lead (state STRING, email STRING);

CREATE VIEW dw.lead AS SELECT * FROM eu.lead FULL OUTER UNION ALL BY NAME SELECT * FROM us.lead;
