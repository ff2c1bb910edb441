CREATE TABLE audit_log (entry VARCHAR);
