CREATE TABLE sightings (bird VARCHAR, seen DATE);
