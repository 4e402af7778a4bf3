-- dialect: redshift
-- about: a bare column that a known table lacks must belong to the unknown one
-- expect: dw.shop.town -> mart.takings.town
-- expect: ext.till.cash -> mart.takings.cash
CREATE TABLE dw.shop (id INT, town VARCHAR(40));

CREATE TABLE mart.takings AS SELECT s.town, cash FROM dw.shop s JOIN ext.till t ON t.shop_id = s.id;
