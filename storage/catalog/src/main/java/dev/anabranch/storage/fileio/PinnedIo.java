package dev.anabranch.storage.fileio;

import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore.Listed;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * A {@link FileIO} that gives one scan a consistent view of a table's files. The warehouse's own
 * files are immutable. An outside file may be overwritten, so it is pinned to the version (ETag or
 * modification time) that it has on first use.
 */
@SuppressWarnings("serial") // Iceberg asks for Serializable; the driver never serializes it.
public final class PinnedIo implements FileIO {
  private final FileIO io;
  private final Map<String, Optional<Listed>> versions = new ConcurrentHashMap<>();

  public PinnedIo(FileIO io) {
    this.io = io;
  }

  public boolean isOutside(String location) {
    return !(io instanceof WarehouseIo warehouse && warehouse.owns(location));
  }

  /** Whether the store that holds the file now is remote, whatever its location says. */
  public boolean isRemote(String location) {
    return (io instanceof WarehouseIo warehouse && warehouse.owns(location))
        ? warehouse.isRemote()
        : io.newInputFile(location) instanceof StoreInputFile file && file.isRemote();
  }

  /** Whether the table is the warehouse's, and that is in a remote store. */
  public boolean isWarehouseRemote() {
    return io instanceof WarehouseIo warehouse && warehouse.isRemote();
  }

  /** A cache key for the file's content. The first call for an outside file makes a request. */
  public String identityOf(String location) {
    return versionOf(location).map(listed -> location + "#" + listed.version()).orElse(location);
  }

  /** Whether any outside file has been asked for. */
  public boolean hasPinned() {
    return !versions.isEmpty();
  }

  /** Pins many files with parallel requests. */
  public void pin(List<String> locations) {
    List<String> unknown =
        locations.stream().filter(one -> isOutside(one) && !versions.containsKey(one)).toList();
    if (!unknown.isEmpty()) {
      IoPool.readAll(isRemote(unknown.get(0)), unknown, this::versionOf);
    }
  }

  /** No lock is held during the request. If two threads race, the first answer is kept. */
  private Optional<Listed> versionOf(String location) {
    if (!isOutside(location)) {
      return Optional.empty();
    }
    Optional<Listed> known = versions.get(location);
    if (known != null) {
      return known;
    }
    Optional<Listed> found =
        io.newInputFile(location) instanceof StoreInputFile file
            ? Optional.of(file.describe())
            : Optional.empty();
    return versions.computeIfAbsent(location, absent -> found);
  }

  @Override
  public InputFile newInputFile(String location) {
    return pinned(location, io.newInputFile(location));
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return pinned(location, io.newInputFile(location, length));
  }

  private InputFile pinned(String location, InputFile file) {
    return file instanceof StoreInputFile stored
        ? versionOf(location).map(stored::at).orElse(stored)
        : file;
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return io.newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    io.deleteFile(location);
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }
}
