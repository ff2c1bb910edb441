package dev.anabranch.database.constraint;

import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.vector.Batch;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Shows each batch to a consumer of its thread, and keeps nothing. */
public record ConsumingSink(String name, Supplier<Consumer<Batch>> consumers) implements RowSink {
  @Override
  public RowSink.Writer newWriter() {
    Consumer<Batch> consumer = consumers.get();
    return new RowSink.Writer() {
      @Override
      public void write(Batch batch) {
        consumer.accept(batch);
      }

      @Override
      public void finish() {}
    };
  }
}
