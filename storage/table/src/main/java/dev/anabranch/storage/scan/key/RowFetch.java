package dev.anabranch.storage.scan.key;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.anabranch.storage.cache.ColumnBuffers;
import dev.anabranch.storage.cache.ColumnPages;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scan of a few rows whose positions are known. It is one morsel, with a batch for each file. */
final class RowFetch implements Scan {
  /** More rows than this are read by an ordinary scan, on many threads. */
  static final int MAX_ROWS = 256;

  private final List<KeyedFiles.Match> matches;
  private final ScanRequest request;
  private final KeyContext context;

  RowFetch(List<KeyedFiles.Match> matches, ScanRequest request, KeyContext context) {
    this.matches = matches;
    this.request = request;
    this.context = context;
  }

  @Override
  public int morselCount() {
    return matches.isEmpty() ? 0 : 1;
  }

  @Override
  public Scan.Reader newReader() {
    return new FetchReader();
  }

  private final class FetchReader implements Scan.Reader {
    private final @Nullable ColumnBuffers[] buffers = new ColumnBuffers[request.fields().size()];

    /** The batch's columns that were fetched ahead, for all its rows. */
    private Map<Integer, Vector> fetched = Map.of();

    private @Nullable OpenDataFile file;
    private int match;
    private int start;
    private int end;

    @Override
    public void open(int morsel) {
      close();
      match = 0;
      end = 0;
    }

    @Override
    public int advance() {
      if (match < matches.size() && end == matches.get(match).positions.length) {
        close();
        match++;
        end = 0;
      }
      if (match == matches.size()) {
        return 0;
      }
      start = end;
      end = Math.min(matches.get(match).positions.length, start + request.batchRows());
      fetched = Map.of();
      return end - start;
    }

    @Override
    public Vector read(int column, int[] rows, int count) {
      KeyedFile source = matches.get(match).file;
      int field = request.fields().get(column);
      if (field == context.columns().size()) {
        Vector names = new Vector(DataType.VARCHAR);
        names.setConstant(source.location(), count);
        return names;
      }
      int[] positions = positions(rows, count);
      if (field > context.columns().size()) {
        Vector numbers = new Vector(DataType.BIGINT);
        numbers.reset(count);
        for (int i = 0; i < count; i++) {
          numbers.longs()[i] = positions[i];
        }
        return numbers;
      }
      DataType type = context.columns().get(field).type();
      if (count == 0) {
        return new Vector(type);
      }
      if (fetched.isEmpty() && context.io().isWarehouseRemote() && !isCached(field)) {
        fetchAhead();
      }
      Vector ahead = fetched.get(field);
      if (ahead != null) {
        Vector picked = new Vector(type);
        Vectors.gather(ahead, rows, count, picked);
        return picked;
      }
      if (file == null) {
        file = new OpenDataFile(source.file(), context);
      }
      ColumnBuffers own = buffers[column];
      if (own == null) {
        own = new ColumnBuffers(type);
        buffers[column] = own;
      }
      return requireNonNull(source.pages(field, context, file)).read(positions, count, own, file);
    }

    private int[] positions(int[] rows, int count) {
      int[] all = matches.get(match).positions;
      if (count == all.length) {
        return all;
      }
      int[] some = new int[count];
      Arrays.setAll(some, i -> all[start + rows[i]]);
      return some;
    }

    private boolean isCached(int field) {
      ColumnPages pages = matches.get(match).file.pages(field, context, null);
      int[] all = matches.get(match).positions;
      return pages != null && Arrays.stream(all, start, end).allMatch(pages::isCached);
    }

    /** Waits for a remote store once, and not once for each column. */
    private void fetchAhead() {
      KeyedFile source = matches.get(match).file;
      int[] positions = positions(Vectors.allRows(end - start), end - start);
      List<Integer> fields =
          request.fields().stream()
              .filter(field -> field < context.columns().size() && !isCached(field))
              .toList();
      try (OpenDataFile first = new OpenDataFile(source.file(), context)) {
        fields.forEach(field -> source.pages(field, context, first));
      }
      fetched =
          IoPool.readAll(true, fields, field -> Map.entry(field, fetch(source, field, positions)))
              .stream()
              .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private Vector fetch(KeyedFile source, int field, int[] positions) {
      try (OpenDataFile own = new OpenDataFile(source.file(), context)) {
        ColumnBuffers out = new ColumnBuffers(context.columns().get(field).type());
        return requireNonNull(source.pages(field, context, own))
            .read(positions, positions.length, out, own);
      }
    }

    @Override
    public void close() {
      OpenDataFile open = file;
      file = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
