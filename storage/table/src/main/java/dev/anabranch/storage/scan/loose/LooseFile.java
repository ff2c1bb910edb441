package dev.anabranch.storage.scan.loose;

import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.parquet.ParquetField;
import dev.anabranch.storage.parquet.ParquetFooter;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.scan.loose.ParquetFilesSource.Constants;
import dev.anabranch.storage.scan.morsel.ScanFile;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Parquet file outside any table, whose columns match by name. */
record LooseFile(ObjectStore.Listed listed, String location, ParquetFooter footer) {
  static LooseFile read(ObjectStore store, ObjectStore.Listed listed) {
    try (FileBytes bytes = new StoredBytes(store, listed)) {
      return new LooseFile(listed, bytes.name(), ParquetFooter.read(bytes));
    }
  }

  long size() {
    return listed.size();
  }

  List<Field> columns() {
    List<String> names = distinctNames(footer.columns());
    List<Field> columns = new ArrayList<>();
    footer
        .columns()
        .forEach(field -> columns.add(new Field(names.get(columns.size()), field.type())));
    return columns;
  }

  /** Parquet tells {@code a} from {@code A}, and SQL does not: the second becomes {@code A_1}. */
  private static List<String> distinctNames(List<ParquetField> fields) {
    Set<String> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (ParquetField field : fields) {
      String name = field.name();
      for (int suffix = 1; !taken.add(Names.fold(name)); suffix++) {
        name = field.name() + "_" + suffix;
      }
      names.add(name);
    }
    return names;
  }

  /** Where the wanted column is. If the file lacks it, {@code absent} gives its value. */
  Projection project(Field wanted, Constants absent) {
    List<String> names = distinctNames(footer.columns());
    for (int i = 0; i < names.size(); i++) {
      if (Names.same(names.get(i), wanted.name())) {
        return project(footer.columns().get(i), wanted.type());
      }
    }
    return Projection.constant(wanted.type(), absent.of(location, wanted));
  }

  private Projection project(ParquetField source, DataType type) {
    List<Projection> children = new ArrayList<>();
    for (int i = 0; i < type.fields().size() && source.type().kind() == type.kind(); i++) {
      ParquetField child = childOf(source, type, i);
      children.add(
          child == null ? Projection.constant(type.child(i), null) : project(child, type.child(i)));
    }
    return Projection.of(location, source, type, children);
  }

  private static @Nullable ParquetField childOf(ParquetField source, DataType type, int index) {
    if (type.kind() != TypeKind.STRUCT || source.type().equals(type)) {
      return index < source.children().size() ? source.children().get(index) : null;
    }
    return source.children().stream()
        .filter(child -> Names.same(child.name(), type.fields().get(index).name()))
        .findFirst()
        .orElse(null);
  }

  ScanFile scanFile(ObjectStore store, List<Field> columns, Constants absent) {
    return new ScanFile() {
      @Override
      public String location() {
        return location;
      }

      @Override
      public long rows() {
        return footer.rows();
      }

      @Override
      public int rowGroups() {
        return footer.rowGroups().size();
      }

      @Override
      public FileBytes open() {
        return new StoredBytes(store, listed);
      }

      @Override
      public ParquetFooter footer(FileBytes bytes) {
        return footer;
      }

      @Override
      public Projection project(ParquetFooter read, int column) {
        return LooseFile.this.project(columns.get(column), absent);
      }
    };
  }

  private record StoredBytes(String name, long length, ObjectStore.Reader reader)
      implements FileBytes {
    StoredBytes(ObjectStore store, ObjectStore.Listed listed) {
      this(store.locationOf(listed.key()), listed.size(), store.open(listed));
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int count) {
      reader.readFully(position, buffer, offset, count);
    }

    @Override
    public void close() {
      reader.close();
    }
  }
}
