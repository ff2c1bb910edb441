package dev.anabranch.compiler.parse;

import org.apache.calcite.sql.SqlNode;

/** A query or an expression that is stored as it was typed. */
public record Fragment(SqlNode node, String text) {}
