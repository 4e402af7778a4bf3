-- dialect: bigquery
-- about: SET @@dataset_id decides what an unqualified table means
-- expect: eu.sale.amount -> eu.total.value
CREATE TABLE eu.sale (amount NUMERIC);
CREATE TABLE us.sale (amount NUMERIC);

SET @@dataset_id = 'eu';
CREATE TABLE total AS SELECT SUM(amount) AS value FROM sale WHERE amount > @minimum;
