package dev.anabranch.compiler.syntax.parsed;

import org.apache.calcite.sql.SqlNode;

/** The tables and joins of a {@code FROM} clause. Only the compiler reads its node. */
public record ParsedFrom(SqlNode node) {}
