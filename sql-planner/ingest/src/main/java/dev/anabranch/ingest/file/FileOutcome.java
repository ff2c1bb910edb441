package dev.anabranch.ingest.file;

import dev.anabranch.ingest.row.LoadOutcome;
import dev.anabranch.ingest.row.LoadOutcome.Tolerance;
import dev.anabranch.ingest.row.Rejections;
import dev.anabranch.storage.text.ExternalFile;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The outcome of one pass over a file, with the checksum of the bytes that the pass read. */
public final class FileOutcome extends LoadOutcome {
  private final ExternalFile file;
  private volatile @Nullable String checksum;

  public FileOutcome(ExternalFile file, Tolerance tolerance, Rejections rejections) {
    super(file.location(), tolerance, rejections);
    this.file = file;
  }

  public ExternalFile file() {
    return file;
  }

  void readAll(String checksum) {
    this.checksum = checksum;
  }

  public boolean wasReadToItsEnd() {
    return checksum != null;
  }

  public String checksum() {
    return Objects.requireNonNull(checksum, "The file was not read to its end");
  }
}
