package dev.anabranch.planner.parse;

/** A parsed statement. Queries and expressions inside it are Calcite's nodes. */
public sealed interface Syntax permits Dml {}
