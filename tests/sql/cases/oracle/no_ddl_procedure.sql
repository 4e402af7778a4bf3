-- dialect: oracle
-- about: with no DDL, a declared variable is not taken for a column
-- expect: erp.item.code -> dw.item.sku
-- expect: erp.item.cost -> dw.item.price
-- expect: erp.markup.factor -> dw.item.price
CREATE PROCEDURE dw.load_items AS
  v_factor NUMBER;
BEGIN
  SELECT factor INTO v_factor FROM erp.markup;
  INSERT INTO dw.item (sku, price) SELECT code, cost * v_factor FROM erp.item;
END;
/
