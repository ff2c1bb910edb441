package dev.anabranch.storage.spill;

import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.type.DataType;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One query's or write's spill files. Closing it removes those that a failure left open. */
public final class SpillSpace implements AutoCloseable {
  private final Path directory;
  private final boolean forced;
  private final Set<SpillFile> open = ConcurrentHashMap.newKeySet();

  public SpillSpace(Path directory, boolean forced) {
    this.directory = directory;
    this.forced = forced;
  }

  public static SpillSpace of(Settings settings) {
    return new SpillSpace(settings.tempDirectory(), settings.flag(Property.DEBUG_SPILL));
  }

  /** Whether operators should spill however much memory there is, which tests ask for. */
  public boolean forced() {
    return forced;
  }

  /** A file for batches of these types. It costs nothing until one is written. */
  public SpillFile newFile(List<DataType> types) {
    return new SpillFile(directory, types, open);
  }

  @Override
  public void close() {
    open.forEach(SpillFile::close);
  }
}
