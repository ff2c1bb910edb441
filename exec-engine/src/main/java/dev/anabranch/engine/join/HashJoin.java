package dev.anabranch.engine.join;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Spool;
import dev.anabranch.engine.scan.RuntimeFilter;
import dev.anabranch.storage.vector.Batch;
import java.util.Map;

/**
 * A hash join: reads the build side into a table and streams the probe side past it. With no keys
 * it is a nested-loop join. A build side too large for memory goes to a {@link SpilledJoin}.
 *
 * @param filters the runtime filters to publish to the probe side's scans, by key position
 */
public record HashJoin(
    JoinSpec spec,
    Operator build,
    Operator probe,
    Map<Integer, RuntimeFilter> filters,
    OperatorContext context)
    implements Operator {
  static final String PURPOSE = "the smaller side of a join";

  @Override
  public Flow open() {
    Spool spool =
        new Spool(context, Batches.types(spec.build()), PURPOSE, JoinTable.BYTES_PER_ROW)
            .fill(build.open());
    Batch rows = spool.concat();
    if (rows == null) {
      return new SpilledJoin(spec, context).open(spool.rows(), probe).onClose(spool::close);
    } else if (rows.size() > 0) {
      filters.forEach(
          (key, filter) -> filter.publish(rows.column(key), rows.size(), context.tasks()));
    }
    return JoinTable.join(spec, rows, probe, context)
        .onClose(
            () -> {
              filters.values().forEach(RuntimeFilter::clear);
              spool.close();
            });
  }
}
