package dev.anabranch.compiler.syntax.parsed;

import org.apache.calcite.sql.SqlDataTypeSpec;

/** A type as it was written. Only the compiler reads its node. */
public record ParsedType(SqlDataTypeSpec node) {}
