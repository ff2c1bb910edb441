package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.engine.plan.Plan;
import java.util.List;

/** A part of a {@code FROM} clause. Its plan may have more columns than have names. */
record FromItem(Plan plan, FromNames names) {
  static FromItem of(TranslatedQuery query, List<String> path) {
    return new FromItem(query.plan(), FromNames.of(path, query.columns(), List.of()));
  }

  FromItem aliased(String alias, List<String> columnNames) {
    return new FromItem(plan, names.aliased(alias, columnNames));
  }
}
