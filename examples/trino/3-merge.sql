-- The driver checks the branch, shows what differs, and merges it row by row.
RUN CHECKS AT BRANCH nightly;
SHOW DIFF main TO nightly;
MERGE BRANCH nightly;
