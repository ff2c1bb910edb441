package dev.anabranch.compiler.syntax.parsed;

import org.apache.calcite.sql.SqlNodeList;

/** The items after {@code RETURNING}. Only the compiler reads its node. */
public record ParsedSelectList(SqlNodeList node) {}
