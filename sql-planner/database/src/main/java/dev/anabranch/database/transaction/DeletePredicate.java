package dev.anabranch.database.transaction;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import java.util.Map;

/**
 * How a {@code DELETE} chose its rows. Its subqueries go on reading their tables as they were then.
 *
 * @param scan the part of the plan that gave it the table's rows
 * @param columns the scan's, by field id
 * @param zone the time zone that it ran in
 */
public record DeletePredicate(Plan plan, Plan scan, Map<Integer, Column> columns, String zone) {}
