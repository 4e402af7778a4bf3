-- dialect: sqlite
-- about: brackets, backquotes and double quotes name the same things, in any case
-- expect: order line.unit price -> line_total.total
-- expect: order line.qty -> line_total.total
CREATE TABLE "Order Line" ([Unit Price] REAL, `Qty` INTEGER);

CREATE VIEW line_total (total) AS SELECT "unit price" * [QTY] FROM main.[order line];
