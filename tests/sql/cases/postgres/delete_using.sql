-- dialect: postgres
-- about: DELETE USING decides rows and moves no values
-- expect-object: ops.opt_out -> ops.subscriber
CREATE TABLE ops.subscriber (email text, name text);
CREATE TABLE ops.opt_out (email text, asked_on date);

DELETE FROM ops.subscriber s USING ops.opt_out o WHERE o.email = s.email AND o.asked_on < current_date;
