package dev.anabranch.database.transaction;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import java.util.Map;

/**
 * The exact predicate of a {@code DELETE}, as a plan. Its subqueries keep reading their tables as
 * the {@code DELETE} saw them.
 *
 * @param scan the plan's scan of the target table, to be replaced by the rows to test
 * @param columns the scan's columns, by field id
 * @param zone the time zone in which it ran
 */
public record DeletePredicate(Plan plan, Plan scan, Map<Integer, Column> columns, String zone) {}
