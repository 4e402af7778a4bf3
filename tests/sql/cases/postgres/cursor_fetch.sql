-- dialect: postgres
-- about: an explicit cursor with a parameter is fetched into variables by position
-- expect: hr.staff.surname -> hr.badge.label
-- expect: hr.staff.staff_no -> hr.badge.holder
CREATE TABLE hr.staff (staff_no int, surname text, site text);
CREATE TABLE hr.badge (holder int, label text);

CREATE PROCEDURE hr.print_badges() LANGUAGE plpgsql AS $$
DECLARE
    people CURSOR (wanted text) FOR SELECT surname, staff_no FROM hr.staff WHERE site = wanted;
    a text; b int;
BEGIN
    OPEN people('north');
    LOOP
        FETCH NEXT FROM people INTO a, b;
        EXIT WHEN NOT FOUND;
        INSERT INTO hr.badge VALUES (b, upper(a));
    END LOOP;
    CLOSE people;
END $$;
