package dev.anabranch.ingest.file;

import dev.anabranch.engine.expression.Bindings;
import dev.anabranch.engine.expression.Evaluator;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.ingest.row.BadRow;
import dev.anabranch.ingest.row.ColumnMatcher;
import dev.anabranch.ingest.row.LoadColumn;
import dev.anabranch.ingest.row.RowBatch;
import dev.anabranch.ingest.row.SourceColumns;
import dev.anabranch.ingest.row.TextValues;
import dev.anabranch.ingest.row.TypedValues;
import dev.anabranch.storage.arrow.ipc.IpcFile;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.scan.loose.LoadedParquetFile;
import dev.anabranch.storage.scan.loose.TypedFile;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.text.ExternalFile;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet or Arrow file. Its morsels are divided among the parts, and the first part also
 * computes the checksum.
 */
final class TypedInput implements FileInput {
  private static final long PART_BYTES = 8 << 20;

  private final FileOutcome outcome;
  private final ReadSpec reading;
  private final SourceColumns columns;
  private final List<DataType> types = new ArrayList<>();

  /** For each column, its position among the fields that are read. */
  private final int[] sources;

  private final TypedFile source;
  private final Scan scan;

  TypedInput(FileOutcome outcome, ReadSpec reading, ScanRequest request) {
    this.outcome = outcome;
    this.reading = reading;
    ExternalFile file = outcome.file();
    this.source =
        reading.format().typeOf(file.location()) == FileFormat.Type.ARROW
            ? new LoadedArrowFile(new IpcFile(file.store(), file.listed()))
            : new LoadedParquetFile(file.store(), file.listed());
    this.columns = reading.of(file);
    this.sources =
        reading.locate(
            source.fields().stream().map(Field::name).toList(), columns, file.location(), "");
    List<TypedValues> values = typedValues();
    List<Integer> fields = new ArrayList<>();
    for (int column = 0; column < sources.length; column++) {
      LoadColumn target = reading.columns().get(column);
      if (!target.isRead()) {
        sources[column] = ColumnMatcher.NONE;
      } else if (sources[column] != ColumnMatcher.NONE) {
        DataType type = source.fields().get(sources[column]).type();
        values.get(column).noteExtraFields(type, target.type(), "");
        fields.add(sources[column]);
        types.add(type);
        sources[column] = fields.size() - 1;
      }
    }

    this.scan =
        source.scan(
            new ScanRequest(
                fields,
                Pruning.KEEP_ALL,
                request.batchRows(),
                request.memory(),
                request.cancellation(),
                new ScanCounters()));
  }

  private List<TypedValues> typedValues() {
    List<TypedValues> values = new ArrayList<>();
    for (TextValues texts : columns.texts(false)) {
      values.add(new TypedValues(texts, reading.columns().get(values.size()).inferred()));
    }
    return values;
  }

  static int parts(ExternalFile file) {
    return Math.toIntExact(1 + file.size() / PART_BYTES);
  }

  @Override
  public BatchStream read(int part, RowBatch batch) {
    if (part == 0 && !reading.isQuery()) {
      outcome.readAll(outcome.file().checksum(reading.evaluation().cancellation()));
    }
    long morsels = scan.morselCount();
    int parts = parts(outcome.file());
    return new Part((int) (part * morsels / parts), (int) ((part + 1) * morsels / parts), batch);
  }

  @Override
  public void close() {
    scan.close();
  }

  private final class Part implements BatchStream {
    private final Scan.Reader reader = scan.newReader();
    private final List<TypedValues> values = typedValues();
    private final @Nullable Evaluator casts = compileCasts(values);
    private final BitSet rounded = new BitSet();
    private final RowBatch batch;
    private final int end;
    private int nextMorsel;
    private boolean open;
    private long readOfMorsel;

    Part(int start, int end, RowBatch batch) {
      this.nextMorsel = start;
      this.end = end;
      this.batch = batch;
    }

    @Override
    public @Nullable Batch next() {
      while (open || nextMorsel < end) {
        if (!open) {
          readOfMorsel = 0;
          reader.open(nextMorsel++);
        }
        int size = reader.advance();
        open = size > 0;
        if (open) {
          Vector[] read = new Vector[types.size()];
          Arrays.setAll(read, field -> reader.read(field, Vectors.allRows(size), size));
          Batch rows = castWhole(new Batch(read, size)).orElseGet(() -> convertEachRow(read, size));
          readOfMorsel += size;
          if (rows.size() > 0) {
            return rows;
          }
        }
      }
      return null;
    }

    private Optional<Batch> castWhole(Batch read) {
      if (casts == null) {
        return Optional.empty();
      }
      try {
        Vector[] cast = casts.evaluate(read);
        for (int column = 0; column < sources.length; column++) {
          LoadColumn target = reading.columns().get(column);
          boolean defaulted = !isGiven(column) && target.hasDefault();
          Vector vector = cast[column];
          if (target.required()
              && !defaulted
              && IntStream.range(0, read.size()).anyMatch(vector::isNull)) {
            return Optional.empty();
          }
        }
        for (int column = 0; column < sources.length; column++) {
          if (sources[column] != ColumnMatcher.NONE && !rounded.get(column)) {
            rounded.set(
                column,
                values.get(column).noteRounding(read.column(sources[column]), cast[column]));
          }
        }
        return Optional.of(new Batch(cast, read.size()));
      } catch (AnabranchException inSomeRow) {
        return Optional.empty();
      }
    }

    private Batch convertEachRow(Vector[] read, int size) {
      batch.clear();
      for (int row = 0; row < size; row++) {
        try {
          for (int column = 0; column < sources.length; column++) {
            convert(read, row, column);
          }
          batch.endRow();
        } catch (BadRow bad) {
          batch.dropRow();
          outcome.reject(
              bad, "row", source.rowsBefore(nextMorsel - 1) + readOfMorsel + row + 1, () -> null);
        }
      }
      return batch.finish();
    }

    private void convert(Vector[] read, int row, int position) {
      int field = sources[position];
      LoadColumn column = reading.columns().get(position);
      if (field == ColumnMatcher.NONE) {
        columns.fillAbsent(position, batch);
        return;
      }
      try {
        batch.set(
            position,
            values
                .get(position)
                .convert(Values.get(read[field], row), types.get(field), column.type()));
      } catch (AnabranchException e) {
        throw column.refuse(e);
      }
    }

    @Override
    public void close() {
      reader.close();
    }
  }

  /**
   * Vectorized casts from the file's fields to the batch's. Null if a column needs the row-by-row
   * conversion of {@link TypedValues}.
   */
  private @Nullable Evaluator compileCasts(List<TypedValues> values) {
    List<Expr.Column> input = types.stream().map(type -> new Expr.Column("", type)).toList();
    List<Expr> fields = new ArrayList<>();
    List<Expr> flags = new ArrayList<>();
    for (int position = 0; position < sources.length; position++) {
      LoadColumn column = reading.columns().get(position);
      Expr value;
      if (sources[position] == ColumnMatcher.NONE) {
        Supplier<Optional<Object>> constant = columns.constants().get(position);
        value =
            new Expr.Literal(constant == null ? null : constant.get().orElse(null), column.type());
      } else {
        value = input.get(sources[position]);
        if (!values.get(position).isCast(value.type(), column.type())) {
          return null;
        }
      }
      fields.add(
          value.type().equals(column.type())
              ? value
              : new Expr.Cast(value, column.type(), Expr.Cast.Mode.ASSIGNMENT));
      if (column.hasDefault()) {
        flags.add(isGiven(position) ? Exprs.TRUE : Exprs.FALSE);
      }
    }
    fields.addAll(flags);
    return Evaluator.compile(fields, input, reading.evaluation(), new Bindings());
  }

  private boolean isGiven(int column) {
    return sources[column] != ColumnMatcher.NONE || columns.constants().containsKey(column);
  }
}
