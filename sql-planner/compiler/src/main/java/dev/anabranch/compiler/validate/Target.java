package dev.anabranch.compiler.validate;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.type.DataType;
import java.util.function.Supplier;

/**
 * A table's column that a value is assigned to.
 *
 * @param defaultValue what the word {@code DEFAULT} means there; it reads no column
 */
public record Target(String name, DataType type, Supplier<Expr> defaultValue) {}
