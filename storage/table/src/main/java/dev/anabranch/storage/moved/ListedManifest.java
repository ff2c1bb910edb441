package dev.anabranch.storage.moved;

import java.util.Objects;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;

/** A row of a manifest list, which can be made to name another file. */
record ListedManifest(GenericRecord row) {
  private static final String PATH = ManifestFile.PATH.name();
  private static final String LENGTH = ManifestFile.LENGTH.name();
  private static final String CONTENT = ManifestFile.MANIFEST_CONTENT.name();

  String location() {
    return row.get(PATH).toString();
  }

  SizedFile file() {
    return new SizedFile(location(), (Long) row.get(LENGTH));
  }

  boolean holdsDeletes() {
    return row.hasField(CONTENT) && Objects.equals(row.get(CONTENT), ManifestContent.DELETES.id());
  }

  /** Returns whether that is a change. */
  boolean replace(SizedFile file) {
    boolean changes = !file.equals(file());
    row.put(PATH, file.location());
    row.put(LENGTH, file.length());
    return changes;
  }
}
