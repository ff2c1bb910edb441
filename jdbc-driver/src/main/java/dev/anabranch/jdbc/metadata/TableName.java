package dev.anabranch.jdbc.metadata;

/** A table or view in a catalog. */
record TableName(String catalog, String schema, String name) {}
