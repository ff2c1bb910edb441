package dev.anabranch.planner.translate;

import dev.anabranch.engine.plan.Plan;
import dev.anabranch.planner.result.ResultColumn;
import java.util.List;

/** A query's plan, not yet optimized, whose columns line up with {@code columns}. */
public record BoundQuery(Plan plan, List<ResultColumn> columns) {}
