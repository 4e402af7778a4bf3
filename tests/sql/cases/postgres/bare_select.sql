-- dialect: postgres
-- about: a file that holds only a query is an object of its own
-- expect: shop.sale.region -> *.region
-- expect: shop.sale.amount -> *.takings
SELECT region, sum(amount) AS takings FROM shop.sale WHERE sold_on >= $1 GROUP BY region;
