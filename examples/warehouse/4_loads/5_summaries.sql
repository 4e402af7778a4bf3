CALL core.refresh_customer_value(365);
CALL core.apply_adjustment_rules();
