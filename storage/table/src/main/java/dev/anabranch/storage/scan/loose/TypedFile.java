package dev.anabranch.storage.scan.loose;

import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import java.util.List;

/** One file with a schema that is being loaded, in a store that the caller keeps open. */
public interface TypedFile {
  List<Field> fields();

  /** How many rows come before a morsel of a scan. */
  long rowsBefore(int morsel);

  Scan scan(ScanRequest request);
}
