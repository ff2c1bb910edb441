INSERT INTO products VALUES ('tea', 2.00, 3.50), ('pot', 15.00, 24.00);
