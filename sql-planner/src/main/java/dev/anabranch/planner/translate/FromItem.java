package dev.anabranch.planner.translate;

import dev.anabranch.engine.plan.Plan;
import dev.anabranch.planner.translate.scope.Query;
import dev.anabranch.planner.validate.FromNames;
import java.util.List;

/** A part of a {@code FROM} clause. Its plan may have more columns than have names. */
record FromItem(Plan plan, FromNames names) {
  static FromItem of(Query query, List<String> path) {
    return new FromItem(query.plan(), FromNames.of(path, query.columns(), List.of()));
  }

  FromItem aliased(String alias, List<String> columnNames) {
    return new FromItem(plan, names.aliased(alias, columnNames));
  }
}
