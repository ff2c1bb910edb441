package dev.anabranch.database.constraint;

import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.vector.Batch;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A sink that passes each batch to a per-thread consumer, and stores nothing. */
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
