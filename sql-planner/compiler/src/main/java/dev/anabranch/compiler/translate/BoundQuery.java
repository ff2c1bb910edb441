package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.engine.plan.Plan;
import java.util.List;

/** A query's plan, not yet optimized, whose columns line up with {@code columns}. */
public record BoundQuery(Plan plan, List<ResultColumn> columns) {}
