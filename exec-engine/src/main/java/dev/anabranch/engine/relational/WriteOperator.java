package dev.anabranch.engine.relational;

import dev.anabranch.engine.operator.Drain;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Sink;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Hands its input to a sink and returns the number of rows. Each writer gets one stretch of the
 * input, so files keep its order and their bounds stay narrow.
 */
public record WriteOperator(Operator input, RowSink sink, OperatorContext context)
    implements Operator {

  @Override
  public Flow open() {
    List<Lane> lanes = new ArrayList<>();
    try {
      Drain.inRanges(
          input.open(),
          context,
          () -> {
            Lane lane = new Lane(sink.newWriter());
            lanes.add(lane);
            return lane;
          });
      context.parallel(lanes.size(), lane -> lanes.get(lane).writer.settle());
      context.parallel(lanes.size(), lane -> lanes.get(lane).writer.finish());
    } finally {
      closeAll(lanes.iterator());
    }
    long rows = lanes.stream().mapToLong(lane -> lane.rows).sum();
    Batch count = new Batch(new Vector[] {Values.single(DataType.BIGINT, rows)}, 1);
    return Flow.of(Source.of(1, morsel -> BatchStream.of(List.of(count))));
  }

  private static void closeAll(Iterator<Lane> lanes) {
    if (lanes.hasNext()) {
      try {
        lanes.next().writer.close();
      } finally {
        closeAll(lanes);
      }
    }
  }

  private static final class Lane implements Sink {
    final RowSink.Writer writer;
    long rows;

    Lane(RowSink.Writer writer) {
      this.writer = writer;
    }

    @Override
    public void accept(Batch batch, long morsel) {
      writer.write(batch);
      rows += batch.size();
    }
  }
}
